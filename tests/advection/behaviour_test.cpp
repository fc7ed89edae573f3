#include <gmock/gmock.h>

#include <cmath>

#include "advection/cases.hpp"

namespace isobit::advection {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

const Settings& even_line() {
  static const Settings settings{"grid.size=8", "density.initial=1", "velocity.u=1", "run.time=0.25"};
  return settings;
}

void expect_density(const test::Outcome& outcome, const std::vector<double>& expected) {
  EXPECT_THAT(outcome.arrays.at("density"), Pointwise(DoubleNear(1e-14), expected));
}

TEST(AdvectionBoundaries, AnOpenOneLetsMassOutAndNoneIn) {
  const test::Outcome outcome = solve(even_line() + Settings{"boundary.default=open"});
  expect_density(outcome, {0, 0, 1, 1, 1, 1, 1, 1});
  EXPECT_EQ(outcome.number("budget.outflow"), 0.25);
  EXPECT_EQ(outcome.number("budget.inflow"), 0);
}

TEST(AdvectionBoundaries, AClosedOneHoldsWhatIsBlownAgainstIt) {
  expect_density(solve(even_line() + Settings{"boundary.default=closed"}), {0, 0, 1, 1, 1, 1, 1, 3});
}

TEST(AdvectionBoundaries, AnInflowMayCrossTheWholeGridInOneStep) {
  const test::Outcome outcome = solve(
      even_line() + Settings{"boundary.default={inflow='8*t'}", "velocity.u=-1", "run={time=3, steps=1}"});
  EXPECT_THAT(outcome.arrays.at("density"),
              Pointwise(DoubleNear(1e-7), {16.5, 17.5, 18.5, 19.5, 20.5, 21.5, 22.5, 23.5}));
  EXPECT_NEAR(outcome.number("budget.inflow"), 36, 1e-12);
  EXPECT_NEAR(outcome.number("budget.outflow"), 17, 1e-7);
}

TEST(AdvectionBoundaries, NothingCrossesASolidCellAtAnyStep) {
  const test::Outcome outcome =
      solve(even_line() + Settings{"boundary.solid=abs(x - 0.3) < 0.05", "run={time=0.5, steps=1}"});
  expect_density(outcome, {1, 5, 0, 0, 0, 0, 0, 1});
  EXPECT_THAT(outcome.arrays.at("cell_kind"), ElementsAre(0, 0, 1, 0, 0, 0, 0, 0));
}

TEST(AdvectionSources, DecayAndEmissionFollowTheClosedForm) {
  const test::Outcome outcome =
      solve({"velocity.u=0.3", "density.initial=2", "tracer.a={initial=1, source=3, half_life=0.5}"});
  const double rate = std::log(4.0);
  const double mass = 2 * 0.25 + 3 / rate * 0.75;
  EXPECT_NEAR(outcome.number("tracers.a.budget.mass"), mass, 1e-6);
  EXPECT_NEAR(outcome.number("tracers.a.budget.source"), 3, 1e-14);
  EXPECT_NEAR(outcome.number("tracers.a.budget.decay"), 5 - mass, 1e-6);
  EXPECT_NEAR(outcome.number("tracers.a.max"), mass / 2, 1e-6);
}

TEST(AdvectionSources, ANarrowSourceLeavesAnUnbrokenPlume) {
  const test::Outcome outcome =
      solve({"grid.size=200", "velocity.u=2", "density={initial=0, source='100 * (abs(x - 0.1) < 0.01)'}",
             "run.time=0.4"});
  for (int cell = 40; cell < 160; ++cell) EXPECT_NEAR(outcome.arrays.at("density")[cell], 1, 0.01);
}

TEST(AdvectionSources, AReleaseShorterThanAStepIsNotMissed) {
  const test::Outcome outcome = solve({"density={initial=0, source='abs(t - 0.3) < 0.02'}", "run.steps=2"});
  EXPECT_NEAR(outcome.number("budget.source"), 0.04, 1e-3);
}

TEST(AdvectionSources, ASinkTakesOnlyWhatIsThereUnlessTheFieldIsSigned) {
  const Settings sink{"density={initial=1, source=-3}"};
  EXPECT_EQ(solve(sink).number("min"), 0);
  EXPECT_NEAR(solve(sink).number("budget.unmet_source"), 2, 1e-14);
  EXPECT_NEAR(solve(sink + Settings{"density.non_negative=false"}).number("min"), -2, 1e-14);
}

TEST(AdvectionSteps, AUniformFlowTakesOneStepHoweverFast) {
  const test::Outcome outcome = solve({"velocity.u=1000.25", "density.exact=2 + sin(2*pi*(x - 0.25))"});
  EXPECT_EQ(outcome.number("steps"), 1);
  EXPECT_LT(outcome.number("error.linf"), 1e-14);
}

TEST(AdvectionSteps, TheErrorFollowsTheTolerance) {
  const auto error = [](const std::string& tolerance) {
    return test::solve(read_case, example("spiral", {"run.tolerance=" + tolerance, "run.transverse=true"}))
        .number("error.l1");
  };
  EXPECT_LT(error("1e-3"), 4e-3);
  EXPECT_LT(error("1e-4"), 4e-4);
}

TEST(AdvectionSteps, TheWholeRunIsSurveyed) {
  const Settings late{"velocity.u=sin(2*pi*x) * t^8", "density.initial=1", "grid.size=128",
                      "density.exact=1 / (cosh(2*pi/9) + sinh(2*pi/9) * cos(2*pi*x))"};
  EXPECT_GT(solve(late).number("steps"), 50);
  EXPECT_LT(solve(late).number("error.l1"), 1e-4);
}

TEST(AdvectionSteps, AQuickInflowIsFollowed) {
  const test::Outcome outcome =
      solve({"grid.size=200", "velocity.u=1", "boundary.default={inflow='2 + sin(40*t)'}",
             "density.exact=2 + sin(40*(t - x))"});
  EXPECT_LT(outcome.number("error.l1"), 1e-3);
}

TEST(AdvectionSteps, AStepThatWouldFoldIsSubdividedAndReported) {
  const test::Outcome outcome =
      test::solve(read_case, example("swirl", {"grid.size=[64, 64]", "run.steps=2"}));
  EXPECT_EQ(outcome.number("subdivision"), 4);
  EXPECT_EQ(outcome.number("steps"), 8);
  EXPECT_THAT(outcome.report.at("note").text(), HasSubstr("subdivided into 4"));
}

TEST(AdvectionSteps, AFoldThatTheSurveyMissedIsCaught) {
  const test::Outcome outcome = solve(hidden_squeeze());
  EXPECT_EQ(outcome.number("halved_sweeps"), 1);
  EXPECT_LT(outcome.number("mass_error"), 1e-15);
}

TEST(AdvectionOutput, SnapshotsFallOnTheirTimes) {
  const test::Outcome outcome =
      solve({"grid.size=4", "density.initial=x < 0.25", "velocity.u=1", "output={times=[0.25], every=0.5}"});
  EXPECT_THAT(outcome.arrays.at("time"), ElementsAre(0, 0.25, 0.5, 1));
  EXPECT_THAT(outcome.arrays.at("density_snapshots"),
              ElementsAre(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0));
  EXPECT_THAT(outcome.arrays.at("budget/mass"), ElementsAre(0.25, 0.25, 0.25, 0.25));
}

TEST(AdvectionCase, BadInputNamesItsKeyAndWhatToDo) {
  const std::vector<std::pair<Settings, std::string>> faults{
      {{"density.inital=1"}, "did you mean \"initial\""},
      {{"grid.x=[1, 0]"}, "grid.x: must be [lowest, highest]"},
      {{"grid.size=[4, 4]"}, "grid.size"},
      {{"boundary.x_min=open"}, "x_min and x_max must both be periodic"},
      {{"boundary={}"}, "say what x_min is"},
      {{"boundary.default=inflow"}, "{ inflow = "},
      {{"boundary.solid=x < t"}, "cannot change with t"},
      {{"boundary.solid=1"}, "leaves no cell"},
      {{"velocity.u=y"}, "velocity.u"},
      {{"velocity.units=m/s"}, "only to a velocity from a file"},
      {{"run.order=6"}, "must be 5, 7, 9 or 11"},
      {{"run.steps=3", "run.step=0.1"}, "only one of"},
      {{"output.times=[2]"}, "is after run.time"},
      {{"density.decay=-1"}, "density.decay"},
      {{"tracer.a={initial=2, bounds=[0, 1]}"}, "outside `bounds`"},
      {{"tracer.a={initial=0, inflow=1}"}, "no density flows in"},
      {{"tracer.a.initial=0", "density.initial=x - 0.5"}, "is negative"},
      {{"velocity.u=1", "boundary.default={inflow='0.5 - t'}"}, "density.non_negative = false"},
      {{"velocity.u=1e20 * sin(2*pi*x)"}, "would take over"},
      {sphere(8) + Settings{"boundary.lat_max=open"}, "is a pole"}};
  for (const auto& [settings, message] : faults) {
    EXPECT_THAT(test::input_error([&] { solve(settings); }), HasSubstr(message));
  }
}

TEST(AdvectionCase, ANanFailsTheRunAndIsNamed) {
  for (const std::string key : {"velocity.u", "density.initial", "density.source", "density.exact",
                                "boundary.solid", "boundary.default.inflow", "tracer.a.initial"}) {
    const Settings settings{"velocity.u=1", "boundary.default={inflow=1}", key + "=sqrt(x - 0.5)"};
    EXPECT_THAT([&] { solve(settings); }, testing::ThrowsMessage<RunError>(HasSubstr("is not finite")))
        << key;
  }
}

}  // namespace
}  // namespace isobit::advection
