#include "isobit/compute/launch.cuh"
#include "isobit/formula/evaluation.hpp"

namespace isobit {

template void launch_on_gpu(const Extent&, const Evaluation&);

}  // namespace isobit
