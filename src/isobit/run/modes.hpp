#pragma once

#include "isobit/io/setting.hpp"
#include "isobit/run/placement.hpp"
#include "isobit/surface/modes.hpp"

namespace isobit {

/// Checks a surface's case, chooses a device and compares the update modes on it. Throws InputError.
Value study_modes(const Setting& root, const DeviceRequest& request, const surface::ModeStudy& study);

}  // namespace isobit
