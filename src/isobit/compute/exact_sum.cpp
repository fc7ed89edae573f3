#include "isobit/compute/exact_sum.hpp"

#include <mutex>

#include "isobit/compute/tasks.hpp"

namespace isobit {

ExactSum exact_total(const Device& device, const double* values, std::int64_t count) {
  if constexpr (kHasCuda) {
    if (device.is_gpu()) return gpu::exact_total(values, count);
  }
  constexpr std::int64_t kTermsWorthThreads = 16384;
  ExactSum total;
  std::mutex merging;
  for_each_share(count < kTermsWorthThreads ? 1 : device.threads(), count,
                 [&](std::int64_t first, std::int64_t last) {
                   ExactSum share;
                   share.add(values + first, last - first);
                   const std::scoped_lock lock(merging);
                   total.merge(share);
                 });
  return total;
}

}  // namespace isobit
