#pragma once

#include <string>
#include <string_view>

namespace isobit {

/// A case file as strict TOML with the same lines. Comments go, whatever their encoding, and numbers that are
/// written as in Fortran (1.5D-3, 2., .5) are rewritten. Throws InputError past the limits on keys and
/// values.
std::string tidied_toml(std::string_view text, const std::string& file);

}  // namespace isobit
