#include "isobit/compute/launch.cuh"
#include "isobit/compute/reduce.cuh"
#include "isobit/reactor/kinetics/parameter_kernels.hpp"
#include "isobit/reactor/kinetics/step_kernels.hpp"
#include "isobit/reactor/kinetics/step_sums.hpp"

namespace isobit {

template void launch_on_gpu(const Extent&, const reactor::Assemble<0>&);
template void launch_on_gpu(const Extent&, const reactor::Assemble<2>&);
template void launch_on_gpu(const Extent&, const reactor::Assemble<4>&);
template void launch_on_gpu(const Extent&, const reactor::Births&);
template void launch_on_gpu(const Extent&, const reactor::StoreBlend&);

template auto reduce_on_gpu(const Extent&, const reactor::Conclude<0>&) -> TermOf<reactor::Conclude<0>>;
template auto reduce_on_gpu(const Extent&, const reactor::Conclude<2>&) -> TermOf<reactor::Conclude<2>>;
template auto reduce_on_gpu(const Extent&, const reactor::Conclude<4>&) -> TermOf<reactor::Conclude<4>>;
template auto reduce_on_gpu(const Extent&, const reactor::WeighWithAdjoint&)
    -> TermOf<reactor::WeighWithAdjoint>;

}  // namespace isobit
