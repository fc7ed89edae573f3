#include "isobit/compute/launch.cuh"
#include "isobit/compute/reduce.cuh"
#include "isobit/reactor/nodal/nodal_kernels.hpp"
#include "isobit/reactor/nodal/triangle_kernels.hpp"
#include "isobit/reactor/solve/anderson_kernels.hpp"
#include "isobit/reactor/solve/field_kernels.hpp"
#include "isobit/reactor/solve/multilevel_kernels.hpp"
#include "isobit/reactor/solve/sor_kernels.hpp"

namespace isobit {

// One for each number of groups that with_groups chooses.
#define ISOBIT_FOR_ALL_GROUPS(Kernel)                                    \
  template void launch_on_gpu(const Extent&, const reactor::Kernel<0>&); \
  template void launch_on_gpu(const Extent&, const reactor::Kernel<2>&); \
  template void launch_on_gpu(const Extent&, const reactor::Kernel<4>&)

// And that with_few_groups does.
#define ISOBIT_FOR_FEW_GROUPS(Kernel)                                    \
  ISOBIT_FOR_ALL_GROUPS(Kernel);                                         \
  template void launch_on_gpu(const Extent&, const reactor::Kernel<3>&); \
  template void launch_on_gpu(const Extent&, const reactor::Kernel<5>&); \
  template void launch_on_gpu(const Extent&, const reactor::Kernel<6>&); \
  template void launch_on_gpu(const Extent&, const reactor::Kernel<7>&); \
  template void launch_on_gpu(const Extent&, const reactor::Kernel<8>&)

ISOBIT_FOR_FEW_GROUPS(Smooth);
ISOBIT_FOR_FEW_GROUPS(Restrict);
ISOBIT_FOR_ALL_GROUPS(Prolong);
ISOBIT_FOR_ALL_GROUPS(OverRelax);
ISOBIT_FOR_ALL_GROUPS(TransverseLeakage);
ISOBIT_FOR_ALL_GROUPS(SurfaceFlux);
ISOBIT_FOR_ALL_GROUPS(Couple);
ISOBIT_FOR_ALL_GROUPS(ChannelLeakage);
ISOBIT_FOR_ALL_GROUPS(TriangleFlux);
ISOBIT_FOR_ALL_GROUPS(TiltCurrent);

template void launch_on_gpu(const Extent&, const reactor::CarryOver&);
template void launch_on_gpu(const Extent&, const reactor::Fill&);
template void launch_on_gpu(const Extent&, const reactor::Mix&);
template void launch_on_gpu(const Extent&, const reactor::OuterSource&);
template void launch_on_gpu(const Extent&, const reactor::Rescale&);
template void launch_on_gpu(const Extent&, const reactor::SpreadRows&);
template void launch_on_gpu(const Extent&, const reactor::SumPatch&);

template auto reduce_on_gpu(const Extent&, const reactor::Compare&) -> TermOf<reactor::Compare>;
template auto reduce_on_gpu(const Extent&, const reactor::Escape&) -> TermOf<reactor::Escape>;
template auto reduce_on_gpu(const Extent&, const reactor::JacobiQuotient&) -> TermOf<reactor::JacobiQuotient>;
template auto reduce_on_gpu(const Extent&, const reactor::LargestChange&) -> TermOf<reactor::LargestChange>;
template auto reduce_on_gpu(const Extent&, const reactor::Production&) -> TermOf<reactor::Production>;

}  // namespace isobit
