#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "advection/cases.hpp"

namespace isobit::advection {
namespace {

// The order that the errors at `size` and at twice that show.
double order_of(int size, const std::function<Settings(int)>& settings, const std::string& key = "error.l1") {
  return std::log2(solve(settings(size)).number(key) / solve(settings(2 * size)).number(key));
}

std::string number(const std::string& key, int value) { return key + "=" + std::to_string(value); }

// An independent form of the scheme for a periodic line: Lagrange's polynomial through the running sum, at
// the exact departure points.
std::vector<double> remapped(const std::vector<double>& cells, int order,
                             const std::function<long double(long double)>& departure) {
  const int count = static_cast<int>(cells.size());
  const auto sum_to = [&](int face) {
    long double sum = 0;
    for (int cell = -8 * count; cell < face; ++cell) sum += cells[(cell + 8 * count) % count];
    return sum;
  };
  const auto sum_at = [&](long double place) {
    const int first = static_cast<int>(std::floor(place)) - order / 2;
    long double sum = 0;
    for (int node = first; node <= first + order; ++node) {
      long double term = sum_to(node);
      for (int other = first; other <= first + order; ++other) {
        if (other != node) term *= (place - other) / (node - other);
      }
      sum += term;
    }
    return sum;
  };
  std::vector<double> result(count);
  for (int i = 0; i < count; ++i)
    result[i] = static_cast<double>(sum_at(departure(i + 1)) - sum_at(departure(i)));
  return result;
}

TEST(AdvectionAccuracy, AStepEqualsAnIndependentRemap) {
  for (const int order : {5, 7, 9, 11}) {
    for (const double speed : {0.013, -0.41, 2.7}) {
      const test::Outcome outcome =
          solve({"density.initial=sin(40*x^2) + (x > 0.7)", "velocity.u=" + std::to_string(speed),
                 number("run.order", order), "run.steps=1", "output.times=[0]"});
      const std::vector<double> expected = remapped(outcome.arrays.at("density_snapshots"), order,
                                                    [&](long double face) { return face - 32 * speed; });
      for (int i = 0; i < 32; ++i) EXPECT_NEAR(outcome.arrays.at("density")[i], expected[i], 1e-13);
    }
  }
}

TEST(AdvectionAccuracy, EachAxisHasTheOrderOfTheScheme) {
  for (const int order : {5, 7, 9, 11}) {
    for (const int axis : {0, 1, 2}) {
      const std::string name(1, "xyz"[axis]);
      const std::string wave = "2 + sin(2*pi*" + name + ")";
      const auto settings = [&](int size) {
        std::string sizes;
        for (int along = 0; along < 3; ++along) sizes += std::to_string(along == axis ? size : 6) + ",";
        return Settings{"grid={x=[0, 1], y=[0, 1], z=[0, 1], size=[" + sizes + "]}",
                        "velocity={u=0, v=0, w=0}",
                        "velocity." + std::string(1, "uvw"[axis]) + "=1",
                        "density.initial=" + wave,
                        "density.exact=" + wave,
                        number("run.order", order),
                        number("run.steps", size * 2 / 5)};
      };
      EXPECT_GT(order_of(20, settings), order - 0.2) << order << " along " << name;
    }
  }
}

// Its averages are found a stretch at a time.
TEST(AdvectionAccuracy, ALongLineStartsWithItsMassAndMovesExactly) {
  const auto outcome =
      solve({"grid.size=[70001]", "velocity.u=0.3", "density.exact=2 + sin(2*pi*(x - 0.3*t))"});
  EXPECT_NEAR(outcome.number("budget.initial"), 2, 1e-13);
  EXPECT_LT(outcome.number("error.linf"), 1e-12);
}

TEST(AdvectionAccuracy, ADivergentFlowKeepsFifthOrderInSpace) {
  const auto error = [](int size) {
    const Settings settings{"grid.size=[" + std::to_string(size) + ", " + std::to_string(size) + "]",
                            number("run.steps", size * size / 8), "run.time=0.2"};
    return test::solve(read_case, example("compression", settings)).number("error.l1");
  };
  EXPECT_GT(std::log2(error(48) / error(96)), 4.7);
}

TEST(AdvectionAccuracy, ASmoothPeakIsNotClipped) {
  // The density touches zero, and the tracer has peaks well inside its bounds.
  const auto settings = [](int size) {
    return Settings{number("grid.size", size), number("run.steps", size * 2 / 5), "velocity.u=1",
                    "run.order=5", "density={initial='1 + sin(2*pi*x)', exact='1 + sin(2*pi*x)'}"};
  };
  EXPECT_GT(order_of(40, settings, "error.linf"), 4.8);
  const auto with_tracer = [&](int size) {
    return settings(size) + Settings{"density={initial='2 + cos(2*pi*x)', exact='2 + cos(2*pi*x)'}",
                                     "tracer.a={initial='sin(2*pi*x)', exact='sin(2*pi*x)', bounds=[-1, 1]}"};
  };
  EXPECT_GT(order_of(40, with_tracer, "tracers.a.error.linf"), 4.8);
}

// A spiral that quickens with time: its clock is s = t + t^2/2.
Settings spiral(int steps) {
  const std::string s = "(t + t^2/2)";
  const std::string x = "exp(0.3*" + s + ") * ((x - 0.5)*cos(" + s + ") + (y - 0.5)*sin(" + s + "))";
  const std::string y = "exp(0.3*" + s + ") * ((y - 0.5)*cos(" + s + ") - (x - 0.5)*sin(" + s + "))";
  const std::string density = "exp(0.6*" + s + " - 0.5*t) * (2 + sin(3*" + x + " + 2*" + y + "))";
  const std::string ratio = "cos(2*" + x + ") * exp(-t)";
  return square(96, 96) + Settings{"velocity.u=(1 + t) * (-0.3*(x - 0.5) - (y - 0.5))",
                                   "velocity.v=(1 + t) * ((x - 0.5) - 0.3*(y - 0.5))",
                                   "boundary.default={inflow='" + density + "'}",
                                   "density={initial='" + density + "', exact='" + density + "', decay=0.5}",
                                   "tracer.a={initial='" + ratio + "', exact='" + ratio + "', inflow='" +
                                       ratio + "', decay=1, bounds=[-2, 2]}",
                                   "run.order=5",
                                   "run.transverse=true",
                                   number("run.steps", steps)};
}

TEST(AdvectionAccuracy, TimeIsOfSecondOrderWithDivergenceInflowAndDecay) {
  EXPECT_GT(order_of(8, spiral), 1.9);
  EXPECT_GT(order_of(8, spiral, "tracers.a.error.l1"), 1.9);
  EXPECT_LT(solve(spiral(16)).number("error.l1"), 1e-3);
}

TEST(AdvectionAccuracy, TimeIsOfSecondOrderInThreeDimensionsWithASource) {
  const auto settings = [](int steps) {
    const std::string density = "2 + sin(2*pi*(x + z) + t)";
    return Settings{"grid={x=[0, 1], y=[0, 1], z=[0, 1], size=[24, 24, 24]}",
                    "velocity={u='sin(2*pi*y + t)', v='0.2*sin(2*pi*y)', w='cos(2*pi*x)*t'}",
                    "density={initial='" + density + "', exact='" + density + "'}",
                    "density.source=cos(2*pi*(x + z) + t) * (1 + 2*pi*(sin(2*pi*y + t) + cos(2*pi*x)*t))"
                    " + 0.4*pi*cos(2*pi*y) * (" +
                        density + ")",
                    "run={time=0.5, transverse=true}",
                    number("run.steps", steps)};
  };
  EXPECT_GT(order_of(3, settings), 1.9);
}

TEST(AdvectionAccuracy, TheTransverseTermRaisesTheOrderAcrossAShear) {
  const auto settings = [](const std::string& transverse) {
    return [=](int size) {
      const std::string wave = "2 + sin(2*pi*(x - t*sin(2*pi*y) + y))";
      return square(size, size) + Settings{"velocity={u='sin(2*pi*y)', v=0}", "run.time=0.2",
                                           "density={initial='" + wave + "', exact='" + wave + "'}",
                                           number("run.steps", size * size / 8),
                                           "run.transverse=" + transverse};
    };
  };
  EXPECT_NEAR(order_of(32, settings("false")), 2, 0.2);
  EXPECT_GT(order_of(32, settings("true")), 3.7);
}

TEST(AdvectionAccuracy, BoundariesAreStableAtShortAndLongSteps) {
  for (const int order : {5, 7, 9, 11}) {
    for (const int steps : {100, 700, 20000}) {
      const test::Outcome outcome =
          solve({"boundary={x_min={inflow=0}, x_max='open'}", "velocity.u=1", "density.initial=sin(1000*x^2)",
                 "run.time=20", number("run.steps", steps), number("run.order", order)});
      EXPECT_LT(outcome.number("max") - outcome.number("min"), 1e-3) << order << " " << steps;
    }
  }
}

TEST(AdvectionAccuracy, AnInflowOnASphereHasItsTrueArea) {
  const auto settings = [](int rows) { return region(rows) + Settings{number("run.steps", rows)}; };
  EXPECT_LT(solve(settings(40)).number("error.linf"), 1e-3);
  EXPECT_GT(order_of(40, settings), 1.8);
}

Settings bell_on_sphere(int rows, const std::string& stream) {
  const std::string bell = "'exp(8 * (cos(lat*degree) * sin(lon*degree) - 1))'";
  return sphere(rows) + Settings{"velocity={stream_function='" + stream + "'}", "run.time=2*pi",
                                 "density={initial=" + bell + ", exact=" + bell + "}"};
}

TEST(AdvectionAccuracy, ABellGoesRoundTheSphereAlongTheEquatorAndOverThePoles) {
  const test::Outcome along = solve(bell_on_sphere(32, "sin(lat*degree)"));
  EXPECT_LT(along.number("error.l1"), 2e-3);
  const double pi = std::acos(-1.0);
  EXPECT_NEAR(along.number("budget.mass"), pi / 4 * (1 - std::exp(-16)), 1e-9);

  const auto over = [](int rows) { return bell_on_sphere(rows, "cos(lat*degree) * cos(lon*degree)"); };
  const test::Outcome outcome = solve(over(48));
  EXPECT_LT(outcome.number("error.l1"), 0.02);
  EXPECT_LT(outcome.number("mass_error"), 1e-15);
  EXPECT_GT(std::log2(solve(over(24)).number("error.l1") / outcome.number("error.l1")), 1.8);
}

}  // namespace
}  // namespace isobit::advection
