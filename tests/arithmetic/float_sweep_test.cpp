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
constexpr std::uint64_t kDigests[kUnaryCount] = {
    0x1146281E6BE9E168, 0x0BB2DD7D3AE08D70, 0x113BDAC625ED6C7B, 0x83066213A0F3A206, 0xBE7F908AEEFF6BAF,
    0x9E67B50D7FBE0EA4, 0xE7EC6F3B3581739C, 0xD7457A321A1F237C, 0x03AAB9EF69D834E0, 0xE76CA1D6E9ED0DC5,
    0xBAD641498C1F8CDF, 0x9FA60919540727E7, 0x43D25B0369CC7359, 0xDAA75291912EB954, 0x12AC76B08E5F88C1,
    0x8A3F2920ABB84AE1, 0x8645C384C0315B23, 0xC6FF9FE68F9085AB};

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
