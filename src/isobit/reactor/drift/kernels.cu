#include "isobit/compute/launch.cuh"
#include "isobit/compute/reduce.cuh"
#include "isobit/reactor/drift/cascade_kernels.hpp"
#include "isobit/reactor/drift/delayed_kernels.hpp"
#include "isobit/reactor/drift/mixer.hpp"
#include "isobit/reactor/drift/passage_kernels.hpp"
#include "isobit/reactor/drift/transport_kernels.hpp"
#include "isobit/reactor/solve/launch_cells.hpp"

namespace isobit {

#define ISOBIT_LAUNCHED(Kernel) template void launch_on_gpu(const Extent&, const reactor::drift::Kernel&)
#define ISOBIT_REDUCED(Kernel) \
  template auto reduce_on_gpu(const Extent&, const reactor::drift::Kernel&) -> TermOf<reactor::drift::Kernel>

ISOBIT_LAUNCHED(BearPrecursors);
ISOBIT_LAUNCHED(EmitNeutrons);
ISOBIT_LAUNCHED(FindLack<2>);
ISOBIT_LAUNCHED(FindLack<3>);
ISOBIT_LAUNCHED(Inherit);
ISOBIT_LAUNCHED(InvertDiagonal);
ISOBIT_LAUNCHED(JoinCells);
ISOBIT_LAUNCHED(JoinFaces);
ISOBIT_LAUNCHED(Relax<2>);
ISOBIT_LAUNCHED(Relax<3>);
ISOBIT_LAUNCHED(StoreFamily);
ISOBIT_LAUNCHED(SumOutflows);
ISOBIT_LAUNCHED(TakeStep);
ISOBIT_FOR_GROUPS(drift::KeepPrompt, 0);

ISOBIT_REDUCED(ApplyProjection);
ISOBIT_REDUCED(FindCapacities);
ISOBIT_REDUCED(FindDivergence);
ISOBIT_REDUCED(FindResidual<2>);
ISOBIT_REDUCED(FindResidual<3>);
ISOBIT_REDUCED(LoadFamily);
ISOBIT_REDUCED(Overlap);
ISOBIT_REDUCED(SampleFlow);
ISOBIT_REDUCED(Settle);
ISOBIT_REDUCED(SumOutlet);
ISOBIT_REDUCED(WeighNeutrons);

}  // namespace isobit
