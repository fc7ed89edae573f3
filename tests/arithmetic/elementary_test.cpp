#include <gmock/gmock.h>

#include <cfenv>
#include <vector>

#include "arithmetic/mpfr_error.hpp"
#include "isobit/arithmetic/self_check.hpp"
#include "isobit/arithmetic/vectorised.hpp"

namespace isobit::test {
namespace {

using detail::bits;
using detail::hidden;

static_assert(std::is_same_v<decltype(isobit::exp(1.0F)), float>);
static_assert(std::is_same_v<decltype(isobit::exp(1)), double>);
static_assert(std::is_same_v<decltype(isobit::pow(1.0F, 2)), double>);

template <class T>
void expect_accuracy() {
  for (int function = 0; function < kFunctionCount; ++function) {
    const WorstError worst = worst_error<T>(function, kEdgeCount * kEdgeCount + 20000);
    EXPECT_LE(worst.ulps, 0.51) << kFunctions[function].name << " at " << worst.x << ", " << worst.y;
  }
}

TEST(Elementary, DoublesMatchMpfrWithItsSpecialCases) { expect_accuracy<double>(); }
TEST(Elementary, FloatsMatchMpfrWithItsSpecialCases) { expect_accuracy<float>(); }

TEST(Elementary, ReducesAnglesThatLieClosestToAQuarterTurn) {
  EXPECT_EQ(isobit::cos(hidden(5992555.0)), 0x1.649454bade22ap-22);
  EXPECT_EQ(isobit::cos(hidden(5992555.0F)), 0x1.649454p-22F);
  // The convergents of a continued fraction are the closest of each binade.
  MPFR_DECL_INIT(rest, 1400);
  constexpr int kSin = 8;
  for (int exponent = -52; exponent < 972; exponent += exponent < 0 ? 1 : 7) {
    mpfr_const_pi(rest, MPFR_RNDN);
    mpfr_ui_div(rest, 2, rest, MPFR_RNDN);
    mpfr_mul_2si(rest, rest, exponent, MPFR_RNDN);
    for (double earlier = 0, multiple = 1; multiple < 0x1p53;) {
      for (const int function : {kSin, kSin + 1, kSin + 2}) {
        ASSERT_LE(ulp_error(function, std::ldexp(multiple, exponent), 0.0), 0.51)
            << multiple << " 2^" << exponent;
      }
      mpfr_frac(rest, rest, MPFR_RNDN);
      mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
      earlier = std::exchange(multiple, std::floor(mpfr_get_d(rest, MPFR_RNDZ)) * multiple + earlier);
    }
  }
}

TEST(Elementary, ExactResultsAreExact) {
  for (int n = -1074; n < 1024; ++n) {
    ASSERT_EQ(isobit::exp2(n), std::ldexp(1, n));
    ASSERT_EQ(isobit::log2(std::ldexp(1, n)), n);
  }
  double power = 1;
  for (int n = 0; n < 23; ++n, power *= 10) {
    EXPECT_EQ(isobit::pow(10, n), power);
    EXPECT_EQ(isobit::log10(power), n);
  }
  for (double n = -2000; n < 2000; n += 1) {  // NOLINT(bugprone-float-loop-counter): whole numbers are exact
    ASSERT_EQ(isobit::pow(n, 3), n * n * n);
    ASSERT_EQ(isobit::cbrt(n * n * n), n);
    ASSERT_EQ(isobit::hypot(3 * n, 4 * n), std::abs(5 * n));
  }
}

// The first blocks are full of rare arguments, the later ones have none, and the last is short.
template <class T>
void expect_array_form(int function, void (*in_place)(T* x, const T* y, std::size_t count)) {
  const auto [name, low, high] = kFunctions[function];
  std::vector<T> x(1003);
  std::vector<T> y(x.size());
  for (std::uint32_t i = 0; i < x.size(); ++i) {
    const Arguments<T> varied = arguments<T>(i * 101, low, high);
    x[i] = i < 300 ? varied.x : static_cast<T>(low + (high - low) * (i - 299.5) / 704);
    y[i] = i < 300 ? varied.y : x[i - 1];
  }
  std::vector<T> results = x;
  in_place(results.data(), y.data(), x.size());
  for (std::size_t i = 0; i < x.size(); ++i)
    ASSERT_EQ(bits(results[i]), bits(call(function, x[i], y[i]))) << name << " " << i;
}

template <class T>
void expect_array_forms() {
  int function = 0;
#define UNARY(name, low, high) \
  expect_array_form<T>(function++, [](T* x, const T*, std::size_t count) { isobit::name(x, x, count); });
#define BINARY(name, low, high) \
  expect_array_form<T>(function++, [](T* x, const T* y, std::size_t count) { isobit::name(x, y, x, count); });
  ISOBIT_FUNCTIONS(UNARY, BINARY)
}

TEST(Elementary, ArraysGiveTheBitsOfSingleCalls) {
  expect_array_forms<double>();
  expect_array_forms<float>();
}

TEST(SelfCheck, PassesUnlessTheRoundingModeIsChanged) {
  EXPECT_STREQ(self_check(), nullptr);
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    const char* fault = self_check();
    std::fesetround(FE_TONEAREST);
    EXPECT_THAT(fault, testing::HasSubstr("rounding mode"));
  }
}

}  // namespace
}  // namespace isobit::test
