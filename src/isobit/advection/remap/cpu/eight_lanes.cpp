#include "isobit/advection/remap/cpu/passes.hpp"

// This file alone is compiled for AVX-512.
#if ISOBIT_HAS_EIGHT_LANES
namespace isobit::advection {

#define ISOBIT_INSTANTIATE(Remap) template Passes<Remap> passes_of<Remap, EightLanes>();
ISOBIT_FOR_EACH_REMAP(ISOBIT_INSTANTIATE)

}  // namespace isobit::advection
#endif
