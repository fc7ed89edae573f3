#include "isobit/formula/formula.hpp"

#include <gmock/gmock.h>

#include <numbers>
#include <random>
#include <thread>

#include "isobit/formula/operation.hpp"
#include "support/solving.hpp"

namespace isobit::test {
namespace {

using testing::HasSubstr;

Formula parse(const std::string& text) { return Formula::parse(text, {"x", "y"}, {{"width", 0.05}}); }
double at(const std::string& text, double x = 3, double y = -2) { return parse(text).evaluate({x, y}); }

TEST(Formula, FollowsTheRulesOfMathematics) {
  const std::pair<const char*, double> cases[] = {{"-x^2", -9},
                                                  {"2^-1", 0.5},
                                                  {"2^3^2", 512},
                                                  {"x**2", 9},
                                                  {"x - y - 1", 4},
                                                  {"12 / x / 2", 2},
                                                  {"+x * -y", 6},
                                                  {"1/2", 0.5},
                                                  {"min(x, y, 0)", -2},
                                                  {"max(y, x)", 3},
                                                  {"mod(y, x)", 1},
                                                  {"sign(y) * abs(y)", -2},
                                                  {"x > y", 1},
                                                  {"x <= y", 0},
                                                  {"x >= 3 && y != 0", 1},
                                                  {"x < 0 || y == 1", 0},
                                                  {"x > 0 ? 5 : 7", 5},
                                                  {"where(y > 0, 5, 7)", 7},
                                                  {"y > 0 ? 1 : x > 0 ? 2 : 3", 2},
                                                  {"floor(-1.5) + ceil(0.5)", -1},
                                                  {" x +\n\ty ", 1},
                                                  {".5E1", 5},
                                                  {"1.5D-3", 1.5e-3},
                                                  {"2.d1-1d+1+x", 13},
                                                  {"width", 0.05},
                                                  {"pi", std::numbers::pi}};
  for (const auto& [text, value] : cases) EXPECT_EQ(at(text), value) << text;
}

TEST(Formula, RoundsAsItIsWritten) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const double x = static_cast<double>(random()) * 0x1p-62;
    const double y = static_cast<double>(random()) * 0x1p-62;
    EXPECT_EQ(at("(x + 0.1) * 3 - y / 7", x, y), (x + 0.1) * 3 - y / 7);
    EXPECT_EQ(at("exp(-x) * sin(y) + log(x) / cos(y)", x, y),
              isobit::exp(-x) * isobit::sin(y) + isobit::log(x) / isobit::cos(y));
    EXPECT_EQ(at("x^y + 2^0.3 - tanh(x) * atan(y)", x, y),
              isobit::pow(x, y) + isobit::pow(2.0, 0.3) - isobit::tanh(x) * isobit::atan(y));
  }
}

TEST(Formula, CallsTheFunctionThatItNames) {
  const std::pair<const char*, double> cases[] = {{"exp(x)", std::exp(0.3)},
                                                  {"exp2(x)", std::exp2(0.3)},
                                                  {"expm1(x)", std::expm1(0.3)},
                                                  {"log(x)", std::log(0.3)},
                                                  {"log2(x)", std::log2(0.3)},
                                                  {"log10(x)", std::log10(0.3)},
                                                  {"log1p(x)", std::log1p(0.3)},
                                                  {"cbrt(x)", std::cbrt(0.3)},
                                                  {"sin(x)", std::sin(0.3)},
                                                  {"cos(x)", std::cos(0.3)},
                                                  {"tan(x)", std::tan(0.3)},
                                                  {"asin(x)", std::asin(0.3)},
                                                  {"acos(x)", std::acos(0.3)},
                                                  {"atan(x)", std::atan(0.3)},
                                                  {"sinh(x)", std::sinh(0.3)},
                                                  {"cosh(x)", std::cosh(0.3)},
                                                  {"tanh(x)", std::tanh(0.3)},
                                                  {"erf(x)", std::erf(0.3)},
                                                  {"atan2(x, y)", std::atan2(0.3, -2)},
                                                  {"hypot(x, y)", std::hypot(0.3, -2)},
                                                  {"pow(x, y)", std::pow(0.3, -2)}};
  for (const auto& [text, value] : cases) EXPECT_DOUBLE_EQ(at(text, 0.3), value) << text;
}

TEST(Formula, FoldsConstantsAndSharesRepeats) {
  EXPECT_EQ(parse("2 * width^2 + cos(pi)").steps().size(), 1);
  EXPECT_EQ(parse("sin(x) + sin(x)").steps().size(), 3);
  const Formula formula = parse("width > 1 ? x : 2 * y");
  EXPECT_FALSE(formula.uses(0));
  EXPECT_TRUE(formula.uses(1));
}

TEST(Formula, IgnoresTheBranchNotTakenAndKeepsOtherNans) {
  EXPECT_EQ(at("y > 0 ? sqrt(y) : 0"), 0);
  EXPECT_TRUE(std::isnan(at("max(0, sqrt(y))")));
  EXPECT_TRUE(std::isnan(at("min(sqrt(y), 0)")));
}

TEST(Formula, SaysWhatIsWrong) {
  const std::pair<std::string, const char*> cases[] = {
      {"2 * widht", "did you mean \"width\"?"},
      {"sine(x)", "did you mean \"sin\"?"},
      {"2x", "operator"},
      {"sin(x", "not closed"},
      {"x +", "ends too soon"},
      {"", "ends too soon"},
      {"0,5", "decimals with a point"},
      {"x = 1e9", "=="},
      {"0 < x < 1", "do not chain"},
      {"sin(x, y)", "sin takes 1 argument, not 2"},
      {"_pi", "not defined"},
      {"1 − x", "\"−\" at character 3"},

      {std::string(30000, '1'), "19999 characters at most, not 30000"}};
  for (const auto& [text, advice] : cases)
    EXPECT_THAT(input_error([&text] { parse(text); }), HasSubstr(advice)) << text;
  EXPECT_THAT(input_error([] { Formula::parse("y", {"y"}, {{"y", 1}}); }), HasSubstr("rename the parameter"));
}

TEST(Formula, IsParsedOnSeveralThreadsAtOnce) {
  const auto work = [](const std::string& name, double value) {
    for (int round = 0; round < 300; ++round) {
      EXPECT_THAT(input_error([&] { at("min(" + name + ", y ? (2"); }), HasSubstr("bracket"));
      EXPECT_EQ(at(std::to_string(round) + " + " + name), round + value);
      EXPECT_THAT(names_in("2 * " + name), testing::ElementsAre(name));
    }
  };
  const std::jthread other(work, "x", 3);
  work("y", -2);
}

TEST(Formula, SurvivesDeepNesting) {
  EXPECT_EQ(at(std::string(9000, '(') + "x" + std::string(9000, ')')), 3);
}

}  // namespace
}  // namespace isobit::test
