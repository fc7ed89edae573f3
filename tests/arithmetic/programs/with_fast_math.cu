#include "arithmetic/gpu_build.cuh"

isobit::test::GpuBuild isobit::test::build_with_fast_math() { return this_build("--use_fast_math"); }
