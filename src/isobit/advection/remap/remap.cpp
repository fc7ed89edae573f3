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
void Remapper::run(const Portion& portion, const Remap& remap) {
  if constexpr (kHasCuda) {
    if (device_.is_gpu()) return remap_on_gpu(remap, folded_.data());
  }
  using Widest = std::conditional_t<ISOBIT_HAS_EIGHT_LANES, EightLanes, FourLanes>;
  const Passes<Remap> passes = lanes_ == 8 ? passes_of<Remap, Widest>() : passes_of<Remap, FourLanes>();
  if (!remap_on_cpu(device_, portion, remap, passes, workspaces_.data())) *folded_.data() = 1;
}

template <template <int> class Remap, class... Members>
void Remapper::run_at_order(const Portion& portion, const Members&... members) {
  if (order_ == 5) return run(portion, Remap<5>{members...});
  if (order_ == 7) return run(portion, Remap<7>{members...});
  if (order_ == 9) return run(portion, Remap<9>{members...});
  run(portion, Remap<11>{members...});
}

void Remapper::move(const Portion& portion, const Sweep& sweep) {
  run_at_order<DensityRemap>(portion, sweep);
}

void Remapper::move(const Portion& portion, const Sweep& sweep, const Ride& ride) {
  run_at_order<TracerRemap>(portion, sweep, ride);
}

bool Remapper::take_fold() {
  int folded = 0;
  folded_.download({&folded, 1});
  if (folded != 0) folded_.zero();
  return folded != 0;
}

}  // namespace isobit::advection
