#include "isobit/compute/launch.cuh"
#include "isobit/compute/reduce.cuh"
#include "isobit/reactor/kinetics/parameter_kernels.hpp"
#include "isobit/reactor/kinetics/step_kernels.hpp"
#include "isobit/reactor/kinetics/step_sums.hpp"
#include "isobit/reactor/solve/launch_cells.hpp"

namespace isobit {

ISOBIT_FOR_ALL_GROUPS(Assemble);
template void launch_on_gpu(const Extent&, const reactor::Births&);
template void launch_on_gpu(const Extent&, const reactor::StoreBlend&);

template auto reduce_on_gpu(const Extent&, const reactor::Conclude<0>&) -> TermOf<reactor::Conclude<0>>;
template auto reduce_on_gpu(const Extent&, const reactor::Conclude<2>&) -> TermOf<reactor::Conclude<2>>;
template auto reduce_on_gpu(const Extent&, const reactor::Conclude<4>&) -> TermOf<reactor::Conclude<4>>;
template auto reduce_on_gpu(const Extent&, const reactor::WeighWithAdjoint&)
    -> TermOf<reactor::WeighWithAdjoint>;

}  // namespace isobit
