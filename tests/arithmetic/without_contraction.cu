#include "arithmetic/gpu_build.cuh"

isobit::test::GpuBuild isobit::test::build_without_contraction() { return this_build("--fmad=false"); }
