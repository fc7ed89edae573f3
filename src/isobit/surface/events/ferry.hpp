#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "isobit/surface/events/run.hpp"

namespace isobit::surface::events {

/// Takes runs to a GPU for a leg, and brings them back. Only their mechanisms stay there, and those must
/// outlive it.
class Ferry {
 public:
  explicit Ferry(const Device& gpu) : gpu_(gpu) {}

  /// Starts the legs of runs that have been aimed and allowed some draws. One that needs the host on its way
  /// comes back still under way.
  void advance(std::vector<Run*> runs);

 private:
  const std::byte* on_gpu(std::span<const std::byte> block);

  Device gpu_;
  /// Blocks by their contents, and to save comparing those, by where they lie on the host.
  std::unordered_map<std::string_view, Buffer<std::byte>> blocks_;
  std::unordered_map<const std::byte*, const std::byte*> copies_;
  Buffer<std::byte> host_hold_;
  Buffer<std::byte> gpu_hold_;
};

}  // namespace isobit::surface::events
