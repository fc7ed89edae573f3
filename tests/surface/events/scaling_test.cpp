// Stiffness scaling, on independent sites whose exact rates are known.
#include <gtest/gtest.h>

#include <cmath>

#include "isobit/surface/case.hpp"
#include "support/solving.hpp"

namespace isobit::surface {
namespace {

constexpr const char* kStiff = "examples/surface/stiff.toml";

// Of the example, with adsorption slowed by `factor`.
double exact_tof(double factor) { return 3e9 * factor / (4e9 * factor + 1); }

test::Outcome solve(const std::vector<std::string>& settings) {
  return test::solve(read_case, test::case_from_file(kStiff, settings));
}

TEST(StiffnessScaling, SlowsAFastEquilibriumAndKeepsTheTof) {
  const test::Outcome outcome = solve({});
  EXPECT_NEAR(outcome.number("tof.B.value"), exact_tof(1), 0.005 + 4 * outcome.number("tof.B.error"));
  EXPECT_NEAR(outcome.number("mean_coverage.A.value"), 0.75, 0.005);
  EXPECT_EQ(outcome.report.at("stiffness").at("steps").keys(), std::vector<std::string>{"adsorption"});
  const double separation = outcome.number("stiffness.steps.adsorption.factor") * 1e9;
  EXPECT_GT(separation, 45);
  EXPECT_LT(separation, 110);
  EXPECT_NEAR(outcome.number("stiffness.steps.adsorption.irreversibility"), 1 / separation, 0.5 / separation);
}

TEST(StiffnessScaling, ReportsTheErrorThatItMakes) {
  const test::Outcome outcome = solve({"stiffness.min_separation=6", "stiffness.max_separation=6.2",
                                       "stiffness.tolerance=0.25", "run.time=2000"});
  const double error = outcome.number("tof.B.value") - exact_tof(1);
  EXPECT_LT(error, -8 * outcome.number("tof.B.error"));
  EXPECT_NEAR(outcome.number("stiffness.effect.B.value"), error, 0.3 * std::fabs(error));
}

TEST(StiffnessScaling, LeavesAloneAStepThatIsOutOfEquilibrium) {
  const test::Outcome outcome = solve({"parameters.fast=2", "run.time=500"});
  EXPECT_GT(outcome.number("stiffness.adjustments"), 5);
  EXPECT_TRUE(outcome.report.at("stiffness").at("steps").keys().empty());
}

TEST(StiffnessScaling, HappensOnlyWhenAskedFor) {
  Value tree = test::case_from_file(kStiff, {"run.time=1e-5"}).value();
  tree.erase("stiffness");
  const test::Outcome outcome = test::solve(read_case, Setting::root(tree));
  EXPECT_EQ(outcome.report.find("stiffness"), nullptr);
  EXPECT_NEAR(outcome.number("events"), 1.5e6, 6e3);
}

}  // namespace
}  // namespace isobit::surface
