#pragma once

#include <cstdint>
#include <string>

#include "isobit/solver/solver.hpp"

namespace isobit {

struct DeviceRequest {
  enum class Kind : std::uint8_t { kAuto, kCpu, kGpu };

  Kind kind = Kind::kAuto;
  int threads = default_threads();
  Ranks ranks;

  /// From the options --device and --threads. Throws InputError.
  static DeviceRequest named(const std::string& device, int threads, const Ranks& ranks = {});
  /// The threads, among all the ranks.
  Device host() const { return Device::cpu(threads).among(ranks); }
};

/// This rank's device for a plan, among as many of the ranks as the plan can use; the others must not ask.
/// Throws InputError if that cannot be had or has too little memory. Reasons for passing over the GPU or
/// some ranks are added to the plan's warnings.
Device choose_device(Plan& plan, const DeviceRequest& request);

/// How a run shares its device with the writing of its files.
struct Sharing {
  /// What is left to the solver.
  Device device;
  /// For ResultFolder::use_threads. With none, the solver waits for each write.
  std::size_t most_behind = 0;
};

Sharing share_with_writing(const Plan& plan, const Device& device);

/// Such as "1.5 GiB".
std::string format_bytes(double bytes);

}  // namespace isobit
