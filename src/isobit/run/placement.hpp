#pragma once

#include <cstdint>
#include <string>

#include "isobit/solver/solver.hpp"

namespace isobit {

struct DeviceRequest {
  enum class Kind : std::uint8_t { kAuto, kCpu, kGpu };

  Kind kind = Kind::kAuto;
  int threads = default_threads();
};

/// The device that will run a plan. Throws InputError if that cannot be had or has too little memory.
/// A reason for passing over the GPU is added to the plan's warnings.
Device choose_device(Plan& plan, const DeviceRequest& request);

/// Such as "1.5 GiB".
std::string format_bytes(double bytes);

}  // namespace isobit
