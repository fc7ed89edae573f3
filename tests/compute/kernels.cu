#include "compute/kernels.hpp"
#include "isobit/compute/launch.cuh"
#include "isobit/compute/reduce.cuh"

namespace isobit {

template void launch_on_gpu(const Extent&, const test::AddIndex&);
template auto reduce_on_gpu(const Extent&, const test::Describe&) -> TermOf<test::Describe>;

}  // namespace isobit
