#pragma once

#include <filesystem>

namespace isobit::diagnose {

/// The folder that holds isobit/arithmetic/: `given`, or else one beside the program or in its source tree.
/// Throws InputError if there is none.
std::filesystem::path find_headers(const std::filesystem::path& given);

}  // namespace isobit::diagnose
