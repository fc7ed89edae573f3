#include "isobit/advection/budget_kernels.hpp"
#include "isobit/advection/inflow_kernels.hpp"
#include "isobit/advection/observation_kernels.hpp"
#include "isobit/advection/survey_kernels.hpp"
#include "isobit/advection/terrain_kernels.hpp"
#include "isobit/compute/launch.cuh"
#include "isobit/compute/reduce.cuh"

namespace isobit {

template void launch_on_gpu(const Extent&, const advection::MeasureReach&);
template void launch_on_gpu(const Extent&, const advection::PlaceSamples&);
template void launch_on_gpu(const Extent&, const advection::Show&);
template void launch_on_gpu(const Extent&, const advection::WeighRatio&);
template auto reduce_on_gpu(const Extent&, const advection::Classify&) -> TermOf<advection::Classify>;
template auto reduce_on_gpu(const Extent&, const advection::CollectExchanges&)
    -> TermOf<advection::CollectExchanges>;
template auto reduce_on_gpu(const Extent&, const advection::Compare&) -> TermOf<advection::Compare>;
template auto reduce_on_gpu(const Extent&, const advection::CopyBlend&) -> TermOf<advection::CopyBlend>;
template auto reduce_on_gpu(const Extent&, const advection::FitProfiles&) -> TermOf<advection::FitProfiles>;
template auto reduce_on_gpu(const Extent&, const advection::React&) -> TermOf<advection::React>;
template auto reduce_on_gpu(const Extent&, const advection::ReactTracer&) -> TermOf<advection::ReactTracer>;
template auto reduce_on_gpu(const Extent&, const advection::Settle&) -> TermOf<advection::Settle>;
template auto reduce_on_gpu(const Extent&, const advection::Decay&) -> TermOf<advection::Decay>;
template auto reduce_on_gpu(const Extent&, const advection::FindRange&) -> TermOf<advection::FindRange>;
template auto reduce_on_gpu(const Extent&, const advection::Weigh&) -> TermOf<advection::Weigh>;
template auto reduce_on_gpu(const Extent&, const advection::Survey&) -> TermOf<advection::Survey>;

}  // namespace isobit
