#include <gtest/gtest.h>

#include <atomic>
#include <cstdio>

#include "arithmetic/mpfr_error.hpp"
#include "arithmetic/on_gpu.hpp"
#include "isobit/compute/tasks.hpp"
#include "support/gpu.hpp"

namespace isobit::test {
namespace {

// Of the results for all 2^32 arguments. A CPU takes minutes to find them, so both sides are held to this
// list.
constexpr std::uint64_t kDigests[kUnaryCount] = {0};

class FloatSweepOnCpu : public testing::TestWithParam<int> {};

// Run with --gtest_also_run_disabled_tests.
TEST_P(FloatSweepOnCpu, DISABLED_GivesTheListedDigest) {
  const int function = GetParam();
  std::atomic<std::uint64_t> digest = 0;
  for_each_task(Device::cpu(default_threads()), 1 << 12, [&](std::uint64_t part, int) {
    std::uint64_t shares = 0;
    for (std::uint64_t word = part << 20; word < (part + 1) << 20; ++word) {
      const auto x = detail::reinterpret<float>(static_cast<std::uint32_t>(word));
      shares += digest_share(word, detail::bits(call(function, x, 0.0F)));
    }
    digest += shares;
  });
  EXPECT_EQ(digest, kDigests[function]) << kFunctions[function].name << " 0x" << std::hex << digest;
}

INSTANTIATE_TEST_SUITE_P(Each, FloatSweepOnCpu, testing::Range(0, kUnaryCount));

using FloatSweepOnGpu = GpuTest;

TEST_F(FloatSweepOnGpu, GivesTheListedDigestsAndStaysAccurate) {
  if constexpr (kHasCuda) {
    for (int function = 0; function < kUnaryCount; ++function) {
      const char* name = kFunctions[function].name;
      const FloatSweep sweep = build_without_contraction().sweep_floats(function);
      EXPECT_EQ(sweep.digest, kDigests[function]) << name << " 0x" << std::hex << sweep.digest;
      EXPECT_EQ(build_with_fast_math().sweep_floats(function).digest, sweep.digest) << name;
      const double ulps = ulp_error(function, sweep.worst_argument, 0.0F);
      EXPECT_LE(ulps, 0.51) << name;
      std::printf("%sf errs most at %a, by %.4f ulp\n", name, sweep.worst_argument, ulps);
    }
  }
}

}  // namespace
}  // namespace isobit::test
