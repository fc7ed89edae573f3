#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "advection/cases.hpp"
#include "support/gpu.hpp"

namespace isobit::advection {
namespace {

void expect_ratio_within(const test::Outcome& outcome, const std::string& name, double low, double high) {
  const std::string tracer = "tracers." + name;
  EXPECT_LT(outcome.number(tracer + ".mass_error"), 1e-14);
  if (outcome.number("max") == 0) return;  // all has flowed out
  // A starting value is a quotient of two sums of 64 terms.
  const double rounding = low == high ? 0 : 1e-14;
  EXPECT_GE(outcome.number(tracer + ".min"), low - rounding);
  EXPECT_LE(outcome.number(tracer + ".max"), high + rounding);
}

TEST(AdvectionProperties, RandomCasesKeepMassSignConstantsAndBounds) {
  for (int seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    const test::Outcome outcome = test::solve(read_case, random_case(seed));
    EXPECT_LT(outcome.number("mass_error"), 2e-15);
    EXPECT_GE(outcome.number("min"), 0);
    expect_ratio_within(outcome, "even", 0.3, 0.3);
    expect_ratio_within(outcome, "rough", 0.2, 0.9);
  }
}

TEST(AdvectionProperties, MassIsKeptOverTenThousandSteps) {
  const Settings blob{"density.initial=exp(-50*((x - 0.5)^2 + (y - 0.7)^2))",
                      "tracer.a.initial=0.1 + 0.6*(x < 0.45)", "run.steps=10000", "run.order=5"};
  const Settings swirl{"boundary.default=closed", "velocity.u=sin(pi*x)^2 * sin(2*pi*y)",
                       "velocity.v=-sin(pi*y)^2 * sin(2*pi*x)"};
  const Settings stream{"velocity.u=1 + 0.3*sin(2*pi*x)", "velocity.v=0.4", "run.time=1000"};
  for (const Settings& flow : {swirl + Settings{"run.time=0.5"}, swirl + Settings{"run.time=500"}, stream}) {
    const test::Outcome outcome = solve(square(24, 20) + blob + flow);
    EXPECT_EQ(outcome.number("steps"), 10000);
    EXPECT_LT(outcome.number("mass_error"), 1e-14);
    EXPECT_LT(outcome.number("tracers.a.mass_error"), 1e-14);
  }
}

TEST(AdvectionProperties, ATracerThatLiesOnItsBoundDoesNotDrift) {
  const test::Outcome outcome =
      solve({"grid.size=200", "velocity.u=1 + 0.3*sin(2*pi*x)", "run={time=100, steps=10000}",
             "tracer.a.initial=0.7 + exp(-900*(x - 0.5)^2)", "tracer.a.bounds=[0.7, 1.7]"});
  EXPECT_LT(outcome.number("tracers.a.mass_error"), 1e-14);
  EXPECT_GE(outcome.number("tracers.a.min"), 0.7);
}

TEST(AdvectionProperties, SignAndBoundsHoldUpToCourantTwenty) {
  for (const int steps : {10, 13, 25, 60, 300}) {
    const test::Outcome outcome = test::solve(
        read_case,
        example("swirl_bodies", {"grid.size=[134, 50]", "output={}", "run.steps=" + std::to_string(steps),
                                 "density.initial=abs(x - y) < 0.3"}));
    EXPECT_NEAR(outcome.number("courant"), 201.0 / steps, 0.1);
    EXPECT_EQ(outcome.number("subdivision") + outcome.number("halved_sweeps"), 1);
    EXPECT_EQ(outcome.number("min"), 0);
    EXPECT_GE(outcome.number("tracers.bodies.min"), 0);
    EXPECT_LE(outcome.number("tracers.bodies.max"), 1);
  }
}

TEST(AdvectionProperties, TracersDoNotChangeTheDensityOrEachOther) {
  const Settings flow =
      square(31, 18) + Settings{"velocity.u=1 + sin(2*pi*y)", "velocity.v=cos(2*pi*x)", "run.order=7"};
  const test::Outcome one = solve(flow + Settings{"tracer.a.initial=x < 0.4"});
  const test::Outcome two = solve(flow + Settings{"tracer.a.initial=x < 0.4", "tracer.b.initial=y"});
  EXPECT_EQ(solve(flow).arrays.at("density"), two.arrays.at("density"));
  EXPECT_TRUE(std::ranges::equal(one.arrays.at("mixing_ratio"),
                                 std::span(two.arrays.at("mixing_ratio")).first(31 * 18)));
}

std::vector<Setting> awkward_cases() {
  const Settings pole =
      sphere(37) + Settings{"velocity={stream_function='cos(lat*degree) * cos(lon*degree - t)'}",
                            "density.initial=1 + (lat > 60)", "tracer.a.initial=lon", "run.time=0.2"};
  return {
      example("swirl", {"grid.size=[517, 131]", "run.steps=30"}),
      // Its tails pass through the subnormal numbers.
      example("swirl", {"grid.size=[127, 203]", "parameters.width=0.012", "run.time=0.4"}),
      example("swirl_bodies", {"grid.size=[97, 151]", "run.steps=20"}),
      example("manufactured", {"parameters.n=67", "parameters.b=100", "run.time=0.03", "run.steps=9"}),
      example("deformation_3d", {"grid.size=[37, 21, 33]", "run.time=0.3"}),
      example("cylinder",
              {"grid.size=[131, 63]", "run.time=0.1", "tracer.dye.decay=1", "tracer.dye.source=y^2"}),
      line_case(pole),
      line_case(region(61) + Settings{"tracer.a={initial=0, inflow='lat'}", "boundary.solid=abs(lon) < 2"}),
      line_case({"grid.size=[20011]", "velocity.u=3 + sin(2*pi*x - t)", "run.steps=9"})};
}

TEST(AdvectionProperties, OneFingerprintOnAnyThreads) {
  for (const Setting& root : awkward_cases()) test::expect_same_bits_on_threads(read_case, root);
}

TEST(AdvectionProperties, AnAwkwardCaseHasSubnormalTails) {
  const std::vector<double> density = test::solve(read_case, awkward_cases()[1]).arrays.at("density");
  EXPECT_GT(
      std::ranges::count_if(density, [](double value) { return std::fpclassify(value) == FP_SUBNORMAL; }),
      10);
}

using AdvectionOnGpu = test::GpuTest;

TEST_F(AdvectionOnGpu, AwkwardCasesHaveTheSameBits) {
  for (const Setting& root : awkward_cases()) test::expect_same_bits_on_gpu(read_case, root);
}

TEST_F(AdvectionOnGpu, RandomCasesHaveTheSameBits) {
  for (int seed = 0; seed < 90; ++seed) {
    SCOPED_TRACE(seed);
    test::expect_same_bits_on_gpu(read_case, random_case(seed));
  }
}

// These are large enough for the long walks of the GPU's schedule, and the solids overflow its lists.
TEST_F(AdvectionOnGpu, LargeGridsHaveTheSameBits) {
  const Settings brief{"run.time=0.004", "run.steps=2"};
  test::expect_same_bits_on_gpu(read_case, example("swirl", brief + Settings{"grid.size=[4099, 3001]"}));
  test::expect_same_bits_on_gpu(
      read_case,
      example("swirl", brief + Settings{"grid.size=[1500, 1201]", "boundary.solid=sin(900*x*y) > 0.8"}));
  test::expect_same_bits_on_gpu(read_case,
                                example("deformation_3d", brief + Settings{"grid.size=[211, 190, 173]"}));
}

TEST_F(AdvectionOnGpu, AHalvedSweepHasTheSameBits) {
  test::expect_same_bits_on_gpu(read_case, line_case(hidden_squeeze()));
}

}  // namespace
}  // namespace isobit::advection
