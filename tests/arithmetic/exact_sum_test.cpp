#include "isobit/compute/exact_sum.hpp"

#include <gtest/gtest.h>
#include <mpfr.h>

#include <algorithm>
#include <limits>
#include <span>

#include "arithmetic/terms.hpp"

namespace isobit {
namespace {

using detail::bits;
using test::random_terms;
using Doubles = std::vector<double>;

constexpr double kLargest = std::numeric_limits<double>::max();
constexpr double kSmallest = std::numeric_limits<double>::denorm_min();
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr std::pair<int, int> kRanges[] = {
    {0, 0},    {-20, 10},   {-31, 0},     {-32, 0},     {-73, 0},       {-74, 0},     {-199, 0},
    {-200, 0}, {990, 1000}, {1000, 1023}, {-790, -770}, {-1080, -1020}, {-1074, 1015}};

static_assert(std::is_trivially_copyable_v<ExactSum> && std::is_trivially_copyable_v<ExactDot>);

template <class T>
T exact_dot(const std::vector<T>& x, const std::vector<T>& y) {
  MPFR_DECL_INIT(total, 4400);
  MPFR_DECL_INIT(product, 106);
  mpfr_set_zero(total, 1);
  for (std::size_t i = 0; i < x.size(); ++i) {
    mpfr_set_d(product, x[i], MPFR_RNDN);
    mpfr_mul_d(product, product, y.empty() ? 1 : y[i], MPFR_RNDN);
    mpfr_add(total, total, product, MPFR_RNDN);
  }
  return sizeof(T) == 4 ? mpfr_get_flt(total, MPFR_RNDN) : mpfr_get_d(total, MPFR_RNDN);
}

TEST(ExactSum, MatchesMpfr) {
  for (const auto& [lowest, highest] : kRanges) {
    for (const std::size_t count : {0, 1, 2, 3, 37, 1024, 5001}) {
      const Doubles terms = random_terms(count, lowest, highest, count);
      EXPECT_EQ(bits(sum(terms)), bits(exact_dot(terms, {}))) << lowest << " " << highest << " " << count;
    }
  }
}

// Rounding hides the low bits of a sum, so take the terms away again one by one.
TEST(ExactSum, LosesNoBitOfAnyTermOfAnArray) {
  for (const auto& [lowest, highest] : kRanges) {
    for (const bool positive : {false, true}) {
      Doubles terms = random_terms(3000, lowest, highest);
      for (double& term : terms) term = positive ? std::abs(term) : term;
      terms[5] = 0;
      ExactSum total;
      total.add(terms.data(), terms.size());
      for (const double term : terms) total.add(-term);
      EXPECT_EQ(bits(total.value()), 0U) << lowest << " " << highest;
    }
  }
}

TEST(ExactSum, RoundsOnceToEven) {
  EXPECT_EQ(sum(Doubles{1, 0x1p-53}), 1);
  EXPECT_EQ(sum(Doubles{1, 0x1p-53, kSmallest}), 1 + 0x1p-52);
  EXPECT_EQ(sum(Doubles{-1 - 0x1p-52, -0x1p-53}), -1 - 0x1p-51);
  EXPECT_EQ(sum(Doubles{-1 - 0x1p-52, -0x1p-53, kSmallest}), -1 - 0x1p-52);
  EXPECT_EQ(sum(Doubles{0x1p-1022, -kSmallest}), 0x1p-1022 - kSmallest);
  EXPECT_EQ(sum(std::vector<float>{1, 0x1p-24F, 0x1p-149F}), 1 + 0x1p-23F);
  EXPECT_EQ(sum(std::vector<float>{1, 0x1p-24F}), 1);
}

TEST(ExactSum, OverflowsOnlyIfTheTotalDoes) {
  EXPECT_EQ(sum(Doubles{kLargest, kLargest, -kLargest}), kLargest);
  EXPECT_EQ(sum(Doubles{kLargest, 0x1p970, -kSmallest}), kLargest);
  EXPECT_EQ(sum(Doubles{kLargest, 0x1p970}), kInfinity);
  EXPECT_EQ(sum(Doubles(100000, -kLargest)), -kInfinity);
}

TEST(ExactSum, TreatsSpecialValuesAsAdditionDoes) {
  const std::uint64_t nan = bits(std::numeric_limits<double>::quiet_NaN());
  EXPECT_EQ(sum(Doubles{-kLargest, kInfinity, -kLargest}), kInfinity);
  EXPECT_EQ(bits(sum(Doubles{kInfinity, 1, -kInfinity})), nan);
  EXPECT_EQ(bits(sum(Doubles{1, -std::nan("7")})), nan);
  EXPECT_EQ(bits(sum(Doubles{-0.0, -0.0})), 0U);
  EXPECT_EQ(bits(dot(Doubles{kInfinity}, Doubles{0})), nan);
  EXPECT_EQ(dot(Doubles{kInfinity, kLargest}, Doubles{-kSmallest, kLargest}), -kInfinity);
}

TEST(ExactSum, MergesInAnyOrder) {
  const Doubles terms = random_terms(20000, -60, 60);
  std::vector<ExactSum> parts(23);
  for (std::size_t i = 0; i < terms.size(); ++i) parts[i * i % parts.size()].add(terms[i]);
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): tests repeat
  while (parts.size() > 1) {
    std::ranges::shuffle(parts, random);
    parts.front().merge(parts.back());
    parts.pop_back();
  }
  EXPECT_EQ(parts[0].value(), exact_dot(terms, {}));
  parts[0].merge(parts[0]);
  EXPECT_EQ(parts[0].value(), 2 * exact_dot(terms, {}));
}

TEST(ExactSum, HasOneValueOnAnyNumberOfThreads) {
  const Doubles terms = random_terms(50003, -40, 40);
  for (const int threads : {1, 2, 16}) {
    EXPECT_EQ(exact_sum(Device::cpu(threads), terms.data(), std::ssize(terms)), exact_dot(terms, {}));
  }
  EXPECT_EQ(exact_sum(Device::cpu(2), nullptr, 0), 0);
}

TEST(ExactDot, MatchesMpfr) {
  for (const auto& [lowest, highest] : {std::pair{0, 0}, {-30, 30}, {-545, -530}, {500, 511}, {-1074, 500}}) {
    for (const std::size_t count : {1, 2, 37, 3000}) {
      const Doubles x = random_terms(count, lowest, highest, 1);
      const Doubles y = random_terms(count, lowest, highest, 2);
      EXPECT_EQ(bits(dot(x, y)), bits(exact_dot(x, y))) << lowest << " " << count;
      EXPECT_EQ(bits(dot(x, x)), bits(exact_dot(x, x))) << lowest << " " << count;
    }
  }
}

TEST(ExactDot, LosesNoBitOfAnyProductOfArrays) {
  for (const auto& [lowest, highest] : {std::pair{0, 0}, {-30, 30}, {-450, -440}, {-500, -440}, {500, 511}}) {
    Doubles x = random_terms(3000, lowest, highest, 1);
    const Doubles y = random_terms(3000, lowest, highest, 2);
    x[5] = 0;
    ExactDot total;
    total.add_products(x.data(), y.data(), x.size());
    for (std::size_t i = 0; i < x.size(); ++i) total.add_product(-x[i], y[i]);
    EXPECT_EQ(bits(total.value()), 0U) << lowest;
  }
}

TEST(ExactDot, KeepsProductsThatNoDoubleHolds) {
  EXPECT_EQ(dot(Doubles{kLargest, 3, kLargest}, Doubles{kLargest, 5, -kLargest}), 15);
  EXPECT_EQ(dot(Doubles{kSmallest, kSmallest}, Doubles{0.5, kSmallest}), kSmallest);
  EXPECT_EQ(dot(Doubles{1 + 0x1p-52, 1 + 0x1p-51}, Doubles{1 + 0x1p-52, -1}), 0x1p-104);
  EXPECT_THROW(dot(Doubles{1, 2}, Doubles{1}), std::invalid_argument);
}

TEST(ExactDot, FloatsMatchMpfr) {
  for (const auto& [lowest, highest] : {std::pair{-3, 3}, {-149, -130}, {-149, 120}, {-80, -70}}) {
    const std::vector<float> x = random_terms<float>(3000, lowest, highest, 1);
    const std::vector<float> y = random_terms<float>(3000, lowest, highest, 2);
    EXPECT_EQ(bits(sum(std::span(x))), bits(exact_dot(x, {})));
    EXPECT_EQ(bits(dot(x, y)), bits(exact_dot(x, y)));
  }
}

}  // namespace
}  // namespace isobit
