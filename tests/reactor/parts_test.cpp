#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "isobit/io/words.hpp"
#include "isobit/reactor/mesh/grid.hpp"
#include "isobit/reactor/study/root_finder.hpp"

namespace isobit::reactor {
namespace {

using Kind = Boundary::Kind;

Grid grid_of(Shape shape, double widest, const std::vector<std::pair<int, Kind>>& joints) {
  Model model{.groups = 1,
              .geometry = {shape, {{{7, 7, 7}, {7, 7, 7}, {1}}}, 7, {0, 0, 0, 0, 0, 0, 0, 0, kNone}}};
  model.materials.emplace_back().diffusion = {1};
  for (const auto& [face, kind] : joints) model.boundaries[face].kind = kind;
  const Division division = divide(model, {.widest = {widest, widest, widest}}, false);
  return Grid::of(Mesh(model, division));
}

void expect_sound(const Plane& plane) {
  const auto colour = [&](int cell) { return std::ranges::upper_bound(plane.colour_starts, cell); };
  for (int cell = 0; cell < plane.size(); ++cell) {
    for (int side = 0; side < plane.sides; ++side) {
      const Link& link = plane.link(cell, side);
      if (link.cell == kNone) continue;
      ASSERT_EQ(plane.link(link.cell, link.back).cell, cell);
      ASSERT_EQ(plane.link(link.cell, link.back).back, side);
      ASSERT_TRUE(link.cell == cell || colour(link.cell) != colour(cell));
    }
  }
}

TEST(ReactorGrid, LinksAreMutualAndColoursNeverTouchOnAnyLevel) {
  const std::vector<std::vector<std::pair<int, Kind>>> joints{
      {},
      {{0, Kind::kPeriodic}, {1, Kind::kPeriodic}, {2, Kind::kPeriodic}, {3, Kind::kPeriodic}},
      {{0, Kind::kRotational}, {2, Kind::kRotational}},
      {{1, Kind::kRotational}, {2, Kind::kRotational}},
      {{3, Kind::kRotational}}};
  for (std::size_t index = 0; index < joints.size(); ++index) {
    for (const Shape shape : {Shape::kXyz, Shape::kHexagonal}) {
      for (const double widest : {7.0, 2.4, 1.1, 0.6}) {
        if (shape == Shape::kHexagonal && index > 2) continue;
        Grid grid = grid_of(shape, widest, joints[index]);
        for (; grid.cells() > 4; grid = coarsen(grid).grid) expect_sound(grid.plane);
      }
    }
  }
}

RootFinder search(const std::function<double(double)>& function, double start) {
  RootFinder finder(0, 10);
  for (std::optional<double> x = start; x;) {
    const double value = function(*x);
    x = finder.next({*x, value});
    if (std::fabs(value) < 1e-6) break;
  }
  return finder;
}

TEST(ReactorRootFinder, NeedsFewPointsOnASmoothCurve) {
  const RootFinder finder = search([](double x) { return 1 / (1 + 0.05 * x) - 0.8; }, 1);
  EXPECT_NEAR(finder.points().back().x, 5, 1e-4);
  EXPECT_LE(finder.points().size(), 7U);
}

TEST(ReactorRootFinder, CrossesAFlatStretchAndASteepOne) {
  EXPECT_NEAR(search([](double x) { return std::tanh(30 * (x - 7.3)); }, 10).points().back().x, 7.3, 1e-6);
}

TEST(ReactorRootFinder, TriesBothEndsBeforeItGivesUp) {
  const RootFinder finder = search([](double x) { return 1 + x; }, 4);
  EXPECT_FALSE(finder.has_bracket());
  for (const double end : {0.0, 10.0})
    EXPECT_EQ(std::ranges::count(finder.points(), end, &RootFinder::Point::x), 1);
}

TEST(ReactorWords, ReadsFortransNumbersAndNothingElse) {
  for (const char* word : {"1.5e-3", "+1.5D-03", ".15d-2", "1.5-3", "15.E-4"})
    EXPECT_EQ(fortran_number(word), 1.5e-3) << word;
  for (const char* word : {"", "1,5", "1.5x", "nan", "inf", "1e999", "--1", "0x10"})
    EXPECT_FALSE(fortran_number(word)) << word;
}

}  // namespace
}  // namespace isobit::reactor
