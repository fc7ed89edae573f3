// Prints each function's largest error in ulps against MPFR, for double and for float.
// Usage: arithmetic_accuracy ARGUMENTS_PER_FUNCTION [NAME]

#include <cstdio>
#include <string>

#include "arithmetic/mpfr_error.hpp"

int main(int count, char** words) {
  using namespace isobit::test;
  const auto samples = static_cast<std::uint32_t>(count > 1 ? std::stoul(words[1]) : 1000000);
  for (int function = 0; function < kFunctionCount; ++function) {
    const char* name = kFunctions[function].name;
    if (count > 2 && std::string(words[2]) != name) continue;
    const WorstError wide = worst_error<double>(function, samples);
    const WorstError single = worst_error<float>(function, samples);
    std::printf("%s %.4f %a %a %.4f %a %a\n", name, wide.ulps, wide.x, wide.y, single.ulps, single.x,
                single.y);
  }
}
