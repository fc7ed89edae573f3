#pragma once

#include <cstdint>
#include <functional>

#include "isobit/compute/device.hpp"

namespace isobit {

/// Runs `task(index, worker)` for each index below `count` on the host's threads, in any order.
/// It suits coarse work, such as a tile; `worker` is below `device.threads()` and picks scratch memory.
/// If tasks throw, the exception of the lowest index is thrown once all have ended.
void for_each_task(const Device& device, std::int64_t count,
                   const std::function<void(std::int64_t index, int worker)>& task);

/// Gives each of `threads` threads one contiguous share [first, last) of `count` items. It must not throw.
void for_each_share(int threads, std::int64_t count,
                    const std::function<void(std::int64_t first, std::int64_t last)>& share);

}  // namespace isobit
