#include "isobit/compute/launch.cuh"
#include "isobit/compute/reduce.cuh"
#include "isobit/flow/kernels.hpp"
#include "isobit/flow/resample.hpp"

namespace isobit {

template void launch_on_gpu(const Extent&, const flow::StreamDifference&);
template void launch_on_gpu(const Extent&, const flow::MarkGaps&);
template void launch_on_gpu(const Extent&, const flow::Resample&);
template auto reduce_on_gpu(const Extent&, const flow::CountGaps&) -> TermOf<flow::CountGaps>;

}  // namespace isobit
