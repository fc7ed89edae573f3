// Prints digests of the library's results. test_arithmetic_builds.py builds it in many ways.

#include <cinttypes>
#include <cstdio>

#include "arithmetic/functions.hpp"
#include "arithmetic/terms.hpp"
#include "isobit/arithmetic/exact_sum.hpp"
#include "isobit/arithmetic/vectorised.hpp"

int main() {  // NOLINT(bugprone-exception-escape): dot throws only on ranges of unequal length
  using namespace isobit::test;
  for (int function = 0; function < kFunctionCount; ++function) {
    const auto [name, low, high] = kFunctions[function];
    std::uint64_t digest = 0;
    for (std::uint32_t index = 0; index < 20000; ++index) digest += sample_share(function, index, low, high);
    std::printf("%s %016" PRIx64 "\n", name, digest);
  }
  for (const int exponent : {10, 90, 500}) {
    const std::vector<double> x = random_terms(5000, -exponent, exponent);
    const std::vector<float> single = random_terms<float>(5000, -exponent / 10, exponent / 10);
    std::printf("sums %a %a %a\n", isobit::sum(x), isobit::dot(x, x), isobit::sum(single));
  }
  std::vector<double> x = random_terms(5000, -9, 5);
  isobit::exp(x.data(), x.data(), x.size());
  isobit::sin(x.data(), x.data(), x.size());
  std::printf("arrays %a\n", isobit::sum(x));
}
