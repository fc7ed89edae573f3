#include "isobit/processor/check.hpp"

const char* isobit_processor_problem() {
#if ISOBIT_NEEDS_AVX2
  __builtin_cpu_init();
  if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))) {
    return "this copy was built for processors with AVX2, FMA and BMI2, and this one lacks some of them. "
           "Build "
           "isobit on this machine, or anywhere with -DISOBIT_BASELINE=ON (pip: "
           "-Ccmake.define.ISOBIT_BASELINE=ON); the results are the same";
  }
#endif
  return nullptr;
}
