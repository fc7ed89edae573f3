#include "isobit/compute/launch.cuh"
#include "isobit/compute/reduce.cuh"
#include "isobit/flow/kernels.hpp"

namespace isobit {

template void launch_on_gpu(const Extent&, const flow::StreamDifference&);
template void launch_on_gpu(const Extent&, const flow::MarkGaps&);
template auto reduce_on_gpu(const Extent&, const flow::Resample&) -> TermOf<flow::Resample>;

}  // namespace isobit
