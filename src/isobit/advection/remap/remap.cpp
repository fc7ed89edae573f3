#include "isobit/advection/remap/remap.hpp"

#include "isobit/advection/remap/cpu/schedule.hpp"
#include "isobit/advection/remap/remaps.hpp"

namespace isobit::advection {

int most_lanes() {
#if ISOBIT_HAS_EIGHT_LANES
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) return 8;
#endif
  return 4;
}

Remapper::Remapper(const Device& device, int order, int lanes)
    : device_(device),
      order_(order),
      lanes_(lanes),
      folded_(device, 1),
      workspaces_(device.is_gpu() ? 0 : device.threads()) {}

Remapper::~Remapper() = default;

template <class Remap>
bool Remapper::run(const Remap& remap) {
  if constexpr (kHasCuda) {
    if (device_.is_gpu()) {
      remap_on_gpu(remap, folded_.data());
      if (!Remap::kTraces || folded_.to_vector()[0] == 0) return true;
      folded_.zero();
      return false;
    }
  }
  using Widest = std::conditional_t<ISOBIT_HAS_EIGHT_LANES, EightLanes, FourLanes>;
  return remap_on_cpu(device_, remap,
                      lanes_ == 8 ? passes_of<Remap, Widest>() : passes_of<Remap, FourLanes>(),
                      workspaces_.data());
}

template <template <int> class Remap, class... Members>
bool Remapper::run_at_order(const Members&... members) {
  if (order_ == 5) return run(Remap<5>{members...});
  if (order_ == 7) return run(Remap<7>{members...});
  if (order_ == 9) return run(Remap<9>{members...});
  return run(Remap<11>{members...});
}

bool Remapper::move(const Sweep& sweep) { return run_at_order<DensityRemap>(sweep); }

void Remapper::move(const Sweep& sweep, const Ride& ride) { run_at_order<TracerRemap>(sweep, ride); }

}  // namespace isobit::advection
