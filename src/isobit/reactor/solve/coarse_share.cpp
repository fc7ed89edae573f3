#include "isobit/reactor/solve/coarse_share.hpp"

#include "isobit/compute/extent.hpp"

namespace isobit::reactor {

// Layers join in pairs, and a pair that is split costs a message of rows. So they stay together if the
// thickest slab is no thicker for it, and none is left empty.
Slab share_of(const Ranks& ranks, int layers) {
  const int thickest = pieces(layers, ranks.count());
  return ranks.slab(layers, thickest > 2 && thickest % 2 == 0 ? 2 : 1);
}

CoarseShare::CoarseShare(const Device& fine_device, const Slab& fine, std::span<const int> parents,
                         std::int64_t work)
    : device_(fine_device) {
  const auto begun_below = [&](int layer) { return layer == 0 ? 0 : parents[layer - 1] + 1; };
  const int first = begun_below(fine.first);
  made_ = {first, begun_below(fine.first + fine.count) - first, begun_below(fine.total)};
  // Below this, a sweep of the whole level takes less time than a message.
  constexpr std::int64_t kWorthSharing = 1024;
  if (fine_device.ranks().count() == 1 || work > kWorthSharing) return;
  gather_.emplace(fine_device.ranks(), made_, 0, made_.total, false);
  device_ = fine_device.alone();
}

}  // namespace isobit::reactor
