#pragma once

#include "isobit/io/value.hpp"

namespace isobit {

/// Throws RunError, with the key, if a report holds a NaN or an infinity.
void require_finite(const Value& report, const std::string& key = "");

}  // namespace isobit
