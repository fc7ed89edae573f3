#include "isobit/compute/launch.cuh"
#include "isobit/compute/reduce.cuh"
#include "isobit/reactor/nodal/nodal_kernels.hpp"
#include "isobit/reactor/nodal/triangle_kernels.hpp"
#include "isobit/reactor/solve/anderson_kernels.hpp"
#include "isobit/reactor/solve/field_kernels.hpp"
#include "isobit/reactor/solve/launch_cells.hpp"
#include "isobit/reactor/solve/multilevel_kernels.hpp"
#include "isobit/reactor/solve/sor_kernels.hpp"

namespace isobit {

// For each N that with_few_groups chooses.
#define ISOBIT_FOR_FEW_GROUPS(Kernel) \
  ISOBIT_FOR_ALL_GROUPS(Kernel);      \
  ISOBIT_FOR_GROUPS(Kernel, 1);       \
  ISOBIT_FOR_GROUPS(Kernel, 3);       \
  ISOBIT_FOR_GROUPS(Kernel, 5);       \
  ISOBIT_FOR_GROUPS(Kernel, 6);       \
  ISOBIT_FOR_GROUPS(Kernel, 7);       \
  ISOBIT_FOR_GROUPS(Kernel, 8)

ISOBIT_FOR_FEW_GROUPS(Smooth);
ISOBIT_FOR_FEW_GROUPS(Restrict);
ISOBIT_FOR_ALL_GROUPS(Prolong);
ISOBIT_FOR_ALL_GROUPS(OverRelax);
ISOBIT_FOR_ALL_GROUPS(SpreadRows);
ISOBIT_FOR_ALL_GROUPS(TransverseLeakage);
ISOBIT_FOR_ALL_GROUPS(SurfaceFlux);
ISOBIT_FOR_ALL_GROUPS(Couple);
ISOBIT_FOR_ALL_GROUPS(ChannelLeakage);
ISOBIT_FOR_ALL_GROUPS(TriangleFlux);
ISOBIT_FOR_ALL_GROUPS(TiltCurrent);

template void launch_on_gpu(const Extent&, const reactor::CarryOver&);
template void launch_on_gpu(const Extent&, const reactor::Fill&);
template void launch_on_gpu(const Extent&, const reactor::Mix<false>&);
template void launch_on_gpu(const Extent&, const reactor::Mix<true>&);
template void launch_on_gpu(const Extent&, const reactor::OuterSource&);
template void launch_on_gpu(const Extent&, const reactor::Rescale&);
template void launch_on_gpu(const Extent&, const reactor::SumPatch&);

template auto reduce_on_gpu(const Extent&, const reactor::Compare&) -> TermOf<reactor::Compare>;
template auto reduce_on_gpu(const Extent&, const reactor::Escape&) -> TermOf<reactor::Escape>;
template auto reduce_on_gpu(const Extent&, const reactor::JacobiQuotient&) -> TermOf<reactor::JacobiQuotient>;
template auto reduce_on_gpu(const Extent&, const reactor::LargestChange&) -> TermOf<reactor::LargestChange>;
template auto reduce_on_gpu(const Extent&, const reactor::Production&) -> TermOf<reactor::Production>;

}  // namespace isobit
