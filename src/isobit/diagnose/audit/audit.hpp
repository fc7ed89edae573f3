#pragma once

#include <string>

#include "isobit/compute/device.hpp"
#include "isobit/io/value.hpp"

namespace isobit::diagnose {

/// Shows each classic cause of differing results on the CPU, and on `device` too if that is a GPU.
/// The report's `isobit_agrees` says whether isobit's arithmetic gave one answer throughout.
Value audit(const Device& device);

std::string audit_text(const Value& report);

}  // namespace isobit::diagnose
