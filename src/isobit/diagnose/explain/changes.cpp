#include "isobit/diagnose/explain/changes.hpp"

namespace isobit::diagnose {
namespace {

#if defined(__x86_64__) || defined(__i386__)
constexpr const char* kSseFlags = "-msse2 -mfpmath=sse";
constexpr const char* kSseFlagsForNvcc = "-Xcompiler=-msse2,-mfpmath=sse";
#else
constexpr const char* kSseFlags = "";
constexpr const char* kSseFlagsForNvcc = "";
#endif

}  // namespace

const Change& change(int index) {
  static const std::array<Change, kChangeCount> changes{{
      {"threads", "use one thread",
       "the order of operations follows the threads, as in a reduction or atomic additions", "", ""},
      {"contraction",
       "turn contraction off",
       "a*b + c is fused into one rounding (FMA) on one side, or in other places on each",
       "-ffp-contract=off",
       "--fmad=false -Xcompiler=-ffp-contract=off",
       {{"-ffp-contract=fast-honor-pragmas", "-ffp-contract=off"},
        {"-ffp-contract=fast", "-ffp-contract=off"},
        {"-ffp-contract=on", "-ffp-contract=off"},
        {"-fmad=true", "-fmad=false"},
        {"-fmad true", "-fmad false"}}},
      {"x87",
       "leave x87",
       "x87 instructions keep intermediate values in extended precision",
       kSseFlags,
       kSseFlagsForNvcc,
       {{"-mfpmath=387", "-mfpmath=sse"}, {"-mfpmath=both", "-mfpmath=sse"}, {"-mno-sse2", "-msse2"}}},
      {"fast_math",
       "undo fast math",
       "fast math rewrites formulas, approximates divisions and functions, and flushes subnormal numbers",
       "-fno-fast-math -fno-unsafe-math-optimizations",
       "--prec-div=true --prec-sqrt=true -Xcompiler=-fno-fast-math,-fno-unsafe-math-optimizations",
       {{"-ffast-math", "-fno-fast-math"},
        {"-Ofast", "-O3"},
        {"-funsafe-math-optimizations", "-fno-unsafe-math-optimizations"},
        {"-fassociative-math", "-fno-associative-math"},
        {"-freciprocal-math", "-fno-reciprocal-math"},
        {"-ffinite-math-only", "-fno-finite-math-only"},
        {"-fno-signed-zeros", "-fsigned-zeros"},
        {"-ffp-model=fast", "-ffp-model=precise"},
        {"--use_fast_math", ""},
        {"-use_fast_math", ""},
        {"-prec-div=false", "-prec-div=true"},
        {"-prec-div false", "-prec-div true"},
        {"-prec-sqrt=false", "-prec-sqrt=true"},
        {"-prec-sqrt false", "-prec-sqrt true"}}},
      {"flushing",
       "keep subnormal numbers",
       "subnormal numbers are flushed to zero",
       "-include {headers}/isobit/arithmetic/keep_subnormals.hpp",
       "--ftz=false -include {headers}/isobit/arithmetic/keep_subnormals.hpp",
       {{"-ftz=true", "-ftz=false"}, {"-ftz true", "-ftz false"}, {"-mdaz-ftz", "-mno-daz-ftz"}}},
      {"functions",
       "use isobit's elementary functions",
       "exp, log, sin, pow or their like come from libraries that round differently",
       "-I{headers} -include {headers}/isobit/arithmetic/replace_math.hpp",
       "-I{headers} -include {headers}/isobit/arithmetic/replace_math.hpp",
       {{"-std=c++11", "-std=c++17"},
        {"-std=c++14", "-std=c++17"},
        {"-std=gnu++11", "-std=gnu++17"},
        {"-std=gnu++14", "-std=gnu++17"}}},
  }};
  return changes[index];
}

}  // namespace isobit::diagnose
