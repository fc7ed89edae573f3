#include "isobit/advection/remap/remap.hpp"

#include "isobit/advection/remap/cpu_schedule.hpp"
#include "isobit/advection/remap/density_remap.hpp"
#include "isobit/advection/remap/tracer_remap.hpp"

namespace isobit::advection {
namespace {

template <class Remap>
void run(const Device& device, const Remap& remap, int* folded) {
  if constexpr (kHasCuda) {
    if (device.is_gpu()) return remap_on_gpu(remap, folded);
  }
  remap_on_cpu(device, remap, folded);
}

template <template <int> class Remap, class... Members>
void run_at_order(const Device& device, int order, int* folded, const Members&... members) {
  if (order == 5) return run(device, Remap<5>{members...}, folded);
  if (order == 7) return run(device, Remap<7>{members...}, folded);
  if (order == 9) return run(device, Remap<9>{members...}, folded);
  run(device, Remap<11>{members...}, folded);
}

}  // namespace

bool Remapper::move(const Sweep& sweep) {
  run_at_order<DensityRemap>(device_, order_, folded_.data(), sweep);
  if (folded_.to_vector()[0] == 0) return true;
  folded_.zero();
  return false;
}

void Remapper::move(const Sweep& sweep, const Ride& ride) {
  run_at_order<TracerRemap>(device_, order_, folded_.data(), sweep, ride);
}

}  // namespace isobit::advection
