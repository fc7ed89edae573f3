#include "support/gpu.hpp"

#include <gtest/gtest.h>

#include "arithmetic/functions.hpp"
#include "arithmetic/on_gpu.hpp"
#include "arithmetic/terms.hpp"
#include "isobit/compute/buffer.hpp"
#include "isobit/compute/exact_sum.hpp"

#if ISOBIT_HAS_CUDA
namespace isobit::test {
namespace {

using ArithmeticOnGpu = GpuTest;
using detail::bits;

TEST_F(ArithmeticOnGpu, FunctionsGiveTheBitsOfTheCpuWhateverTheFlags) {
  constexpr std::uint32_t kCount = 1 << 19;
  for (int function = 0; function < kFunctionCount; ++function) {
    const auto [name, low, high] = kFunctions[function];
    const std::vector<std::uint64_t> strict = build_without_contraction().sample_shares(function, kCount);
    const std::vector<std::uint64_t> fast = build_with_fast_math().sample_shares(function, kCount);
    for (std::uint32_t index = 0; index < kCount; ++index) {
      const std::uint64_t on_cpu = sample_share(function, index, low, high);
      if (strict[index] == on_cpu && fast[index] == on_cpu) continue;
      ADD_FAILURE() << name << " differs at index " << index
                    << (strict[index] == on_cpu ? " under fast math" : "");
      break;
    }
  }
}

TEST_F(ArithmeticOnGpu, PassesTheSelfCheck) {
  for (const GpuBuild& build : {build_without_contraction(), build_with_fast_math()}) {
    EXPECT_TRUE(build.passes_self_check()) << build.flags;
  }
}

template <class T>
void expect_sums_of_cpu(std::size_t count, int lowest, int highest) {
  SCOPED_TRACE(testing::Message() << count << " terms from 2^" << lowest);
  std::vector<T> x = random_terms<T>(count, lowest, highest, 1);
  const std::vector<T> y = random_terms<T>(count, lowest / 2, 0, 2);
  EXPECT_EQ(bits(sum_on_gpu(x)), bits(sum(x)));
  EXPECT_EQ(bits(dot_on_gpu(x, y)), bits(dot(x, y)));
  // With all else cancelled, any lost bit shows.
  for (std::size_t i = 0; i < count; ++i) x.push_back(-x[i]);
  EXPECT_EQ(sum_on_gpu(x), 0);
}

TEST_F(ArithmeticOnGpu, SumsGiveTheBitsOfTheCpu) {
  for (const std::size_t count : {0, 1, 127, 2048, 2049, 3000001}) {
    expect_sums_of_cpu<double>(count, -3, 3);
    expect_sums_of_cpu<double>(count, -1074, 1000);
    expect_sums_of_cpu<float>(count, -149, 100);
  }
  const std::vector<double> x = random_terms(3001, -1074, 1000);
  EXPECT_EQ(sum_in_kernel(x), sum(x));
  EXPECT_EQ(exact_sum(Device::gpu(), Buffer<double>(Device::gpu(), std::span(x)).data() + 1, 3000),
            sum(std::span(x).subspan(1)));
}

// Enough terms, each filling its digits, to overflow every thread's words unless they carry.
TEST_F(ArithmeticOnGpu, SumsCarry) {
  constexpr double kTerm = 0x1.fffffffffffffp69;
  const std::vector<double> part(1 << 20, kTerm);
  Buffer<double> terms(Device::gpu(), part.size() * 256);
  terms.upload(part);
  for (std::size_t done = part.size(); done < terms.size(); done *= 2) {
    copy_bytes(terms.device(), terms.data() + done, terms.data(), done * sizeof(double));
  }
  ExactSum total = exact_total(terms.device(), terms.data(), static_cast<std::int64_t>(terms.size()));
  total.add(-0x1p28 * kTerm);
  EXPECT_EQ(total.value(), 0);
}

TEST_F(ArithmeticOnGpu, SumsKeepSpecialValues) {
  std::vector<double> x(100000, 1);
  x[777] = -detail::infinity();
  EXPECT_EQ(sum_on_gpu(x), -detail::infinity());
  EXPECT_EQ(dot_on_gpu(x, x), detail::infinity());
  x[99999] = detail::infinity();
  EXPECT_EQ(bits(sum_on_gpu(x)), bits(detail::not_a_number()));
}

}  // namespace
}  // namespace isobit::test
#endif
