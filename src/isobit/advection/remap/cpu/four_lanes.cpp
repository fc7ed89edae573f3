#include "isobit/advection/remap/cpu/passes.hpp"

namespace isobit::advection {

#define ISOBIT_INSTANTIATE(Remap) template Passes<Remap> passes_of<Remap, FourLanes>();
ISOBIT_FOR_EACH_REMAP(ISOBIT_INSTANTIATE)

}  // namespace isobit::advection
