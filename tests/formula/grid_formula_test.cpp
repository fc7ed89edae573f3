#include "isobit/formula/grid_formula.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "isobit/formula/algebra.hpp"
#include "isobit/formula/operation.hpp"
#include "support/gpu.hpp"

namespace isobit {
namespace {

Formula parsed(const std::string& text) { return Formula::parse(text, {"t", "x", "y", "z"}); }

std::vector<double> edges(int count) {
  std::vector<double> values(count + 1);
  for (int i = 0; i <= count; ++i) values[i] = 0.25 + 1.0 * i / count;
  return values;
}

std::vector<double> evaluated(const Device& device, const std::string& text, const GridPoints& points) {
  GridFormula formula(device, parsed(text), points);
  Buffer<double> values(device, formula.extent().size());
  formula.evaluate(9, values.data());  // must leave nothing behind
  formula.evaluate(0.3, values.data());
  return values.to_vector();
}

const std::array kFormulas{"3",
                           "t",
                           "y",
                           "cos(t)",
                           "sin(x)^2 * cos(y - t) * exp(z)",
                           "atan(x*y*(1 + t)) + sqrt(x*z) / (x*y) + (x < y ? z : -t)",
                           "exp(-x*y*z) * sin(t*x*y*z) + max(erf(x*t), y^z)"};

TEST(GridFormula, EqualsTheFormulaAtEachPoint) {
  const GridPoints points{AxisPoints::at(edges(130)), AxisPoints::at(edges(22)), AxisPoints::at(edges(4))};
  for (const char* text : kFormulas) {
    const Formula formula = parsed(text);
    std::vector<double> expected;
    for (const double z : edges(4)) {
      for (const double y : edges(22)) {
        for (const double x : edges(130)) expected.push_back(formula.evaluate({0.3, x, y, z}));
      }
    }
    EXPECT_EQ(evaluated(Device::cpu(2), text, points), expected) << text;
  }
}

TEST(GridFormula, GivesANarrowBoxTheValuesOfAWideOne) {
  const std::vector<double> wide = edges(40);
  const std::vector<double> narrow(wide.begin(), wide.begin() + 4);
  for (const char* text : kFormulas) {
    const auto over = [&](const std::vector<double>& x) {
      return evaluated(Device::cpu(), text,
                       {AxisPoints::gauss(x, 2), AxisPoints::gauss(edges(150), 3), AxisPoints::at(edges(1))});
    };
    const std::vector<double> all = over(wide);
    std::vector<double> expected;
    for (auto row = all.begin(); row != all.end(); row += 40) expected.insert(expected.end(), row, row + 3);
    EXPECT_EQ(over(narrow), expected) << text;
  }
}

TEST(GridFormula, GaussAveragesAreExactForPolynomials) {
  for (int count = 1; count <= 6; ++count) {
    const int degree = 2 * count - 1;
    const GridPoints points{AxisPoints::gauss({0, 1, 2}, count), AxisPoints::gauss({0, 3}, count), {}};
    const std::vector<double> means = evaluated(Device::cpu(), "y * x^" + std::to_string(degree), points);
    EXPECT_NEAR(means[0], 1.5 / (degree + 1), 1e-15);
    EXPECT_NEAR(means[1], 1.5 * (std::pow(2, degree + 1) - 1) / (degree + 1), 1e-12);
  }
}

TEST(GridFormula, EvenPointsMeasureAJump) {
  EXPECT_EQ(evaluated(Device::cpu(), "x < 1.25", {AxisPoints::even({0, 1, 2, 3}, 8), {}, {}}),
            (std::vector{1.0, 0.25, 0.0}));
}

std::string random_formula(std::mt19937& random, int depth) {
  const auto one_of = [&](std::initializer_list<const char*> texts) -> std::string {
    return texts.begin()[random() % texts.size()];
  };
  if (depth == 0)
    return one_of({"x", "y", "t", "0", "1", "(-1)", "0.7", "(x - 0.7)", "(y - 0.6)", "(x - y)", "1e308"});
  std::string text = one_of(
      {"(-@)",     "abs(@)",   "sign(@)",     "floor(@)",    "ceil(@)",    "sqrt(@)",     "exp(@)",
       "tanh(@)",  "sin(@)",   "cos(@)",      "log(@)",      "(@ + @)",    "(@ - @)",     "(@ * @)",
       "(@ / @)",  "(@ ^ @)",  "min(@, @)",   "max(@, @)",   "abs(@ < @)", "abs(@ >= @)", "abs(@ == @)",
       "(@ && @)", "(@ || @)", "hypot(@, @)", "atan2(@, @)", "(@ ? @ : @)"});
  for (auto at = text.find('@'); at != std::string::npos; at = text.find('@'))
    text.replace(at, 1, random_formula(random, static_cast<int>(random() % depth)));
  return text;
}

// For cells of 4 x 2 points in a plane.
void expect_means_of_all_points(const std::string& text, const GridPoints& points) {
  const std::vector<double> means = evaluated(Device::cpu(2), text, points);
  const Formula formula = parsed(text);
  const Extent cells = extent_of(points);
  for (int cell = 0; cell < cells.size(); ++cell) {
    std::vector<double> values;
    double sum = 0;
    const double z = cells.z > 1 ? points[2].coordinates[cell / cells.x / cells.y] : 0;
    for (int point = 0; point < 8; ++point) {
      const double x = points[0].coordinates[point % 4 * cells.x + cell % cells.x];
      const double y = points[1].coordinates[point / 4 * cells.y + cell / cells.x % cells.y];
      sum += 0.125 * values.emplace_back(formula.evaluate({0.3, x, y, z}));
    }
    if (std::isnan(sum) && std::isnan(means[cell])) continue;
    const double mean = std::ranges::count(values, values[0]) == 8 ? values[0] : sum;
    ASSERT_EQ(std::bit_cast<std::uint64_t>(means[cell]), std::bit_cast<std::uint64_t>(mean)) << text;
  }
}

TEST(GridFormula, SkipsNoPointThatMatters) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 3000 && !HasFailure(); ++trial) {
    expect_means_of_all_points(
        "x + y > 0 ? " + random_formula(random, 6) + " : 1",
        {AxisPoints::even(edges(1 + trial % 3), 4), AxisPoints::even(edges(6), 2), {}});
  }
}

// Rows are cut in three, along x and then along y, and stored parts span each pair of axes.
TEST(GridFormula, FindsTheEdgesOfABodyInEveryRow) {
  for (const auto [across, along] : {std::array{300, 13}, {5, 300}}) {
    for (const char* text :
         {"(x - 0.9)^2 + (y - 1)^2 + (z - 0.8)^2 < 0.09", "x * z + y < 5 * t", "y / z - x < 0.1"}) {
      expect_means_of_all_points(text, {AxisPoints::even(edges(across), 4), AxisPoints::even(edges(along), 2),
                                        AxisPoints::at(edges(6))});
    }
  }
}

TEST(PointFormula, ReadsEachVariableFromItsArray) {
  const std::vector<double> t{1, 2, 3};
  const std::vector<double> x{10, 20, 30};
  std::vector<double> results(3);
  PointFormula(Device::cpu(), parsed("x - 2*t"), {t.data(), x.data()}, {3}).evaluate(results.data());
  EXPECT_EQ(results, (std::vector{8.0, 16.0, 24.0}));
}

TEST(Algebra, SeparatesTimeFromSpace) {
  const std::vector<std::pair<std::string, std::size_t>> cases{{"x*y", 1},
                                                               {"cos(t)", 1},
                                                               {"-sin(x) * cos(t) * y / (1 + t)", 1},
                                                               {"x*t - y*t", 1},
                                                               {"y * (x + t) - 2", 2},
                                                               {"(x + t) * (y + t)", 0},
                                                               {"sin(x - t) * y", 0},
                                                               {"x / (t + y)", 0}};
  for (const auto& [text, count] : cases) {
    const std::vector<Product> products = separate(parsed(text), kTimeVariable, 2);
    ASSERT_EQ(products.size(), count) << text;
    if (count == 0) continue;
    double sum = 0;
    for (const Product& product : products) {
      sum += product.factor.evaluate({0.7, NAN, NAN}) * product.rest.evaluate({NAN, 0.2, 1.9});
    }
    EXPECT_NEAR(sum, parsed(text).evaluate({0.7, 0.2, 1.9}), 1e-15) << text;
  }
}

TEST(Algebra, CombinesFormulasAndKnowsRoughOnes) {
  const Formula sine = combine(Operation::kSin, variable_formula(1));
  EXPECT_EQ(combine(Operation::kDivide, parsed("t + x"), sine).evaluate({1, 2}), 3 / isobit::sin(2.0));
  EXPECT_TRUE(is_smooth(sine));
  EXPECT_FALSE(is_smooth(parsed("1 + abs(x)")));
}

using GridFormulaOnGpu = test::GpuTest;

TEST_F(GridFormulaOnGpu, HasTheSameBits) {
  const GridPoints points{AxisPoints::gauss(edges(67), 3), AxisPoints::at(edges(9)),
                          AxisPoints::even(edges(5), 4)};
  for (const char* text : kFormulas) {
    EXPECT_EQ(evaluated(Device::gpu(), text, points), evaluated(Device::cpu(), text, points)) << text;
  }
}

}  // namespace
}  // namespace isobit
