#include <gtest/gtest.h>

#include <cmath>

#include "isobit/surface/case.hpp"
#include "support/solving.hpp"

// Tolerances are about four standard errors of the run and the reference together.
namespace isobit::surface {
namespace {

test::Outcome run(const std::string& example, const std::vector<std::string>& settings = {}) {
  return test::solve(read_case, test::case_from_file("examples/surface/" + example + ".toml", settings));
}

test::Outcome run_text(const std::string& text) {
  return test::solve(read_case, test::case_from_text("solver = 'surface'\n" + text));
}

TEST(Langmuir, FollowsItsRateEquation) {
  const test::Outcome outcome = run("langmuir", {"run.time=2"});
  const std::vector<double>& times = outcome.arrays.at("time");
  ASSERT_EQ(times.size(), 101);
  for (std::size_t index = 0; index < times.size(); ++index) {
    EXPECT_NEAR(outcome.arrays.at("coverage/A")[index], 2.0 / 3 * (1 - std::exp(-3 * times[index])), 0.004);
  }
  // The means over the time from 1 to 2.
  EXPECT_NEAR(outcome.number("mean_coverage.A.value"), 2.0 / 3 * (1 - (std::exp(-3) - std::exp(-6)) / 3),
              0.003);
  EXPECT_NEAR(outcome.number("tof.A.value"),
              outcome.arrays.at("coverage/A")[50] - outcome.number("coverage.A"), 1e-8);
}

TEST(Langmuir, DimersFollowTheSquareRootLaw) {
  const test::Outcome outcome = run_text(
      "lattice = {kind = 'honeycomb', size = [60, 60]}\nrun.time = 100\n"
      "reaction = [{equation = 'A2(g) + 2 * <-> 2 A*', rate = 1, reverse_rate = 0.25}]");
  EXPECT_NEAR(outcome.number("mean_coverage.A.value"), 2.0 / 3, 0.005);
}

TEST(Dimers, JamAtTheKnownCoverages) {
  for (const auto& [kind, coverage] :
       {std::pair{"square", 0.906823}, {"triangular", 0.91403}, {"honeycomb", 0.87889}}) {
    const test::Outcome outcome = run("dimer_jamming", {std::string("lattice.kind=") + kind});
    EXPECT_NEAR(outcome.number("coverage.A"), coverage, 0.0032) << kind;
    EXPECT_EQ(outcome.report.at("state").text(), "jammed");
    EXPECT_LT(outcome.number("last_event_time"), 25);
    EXPECT_LT(outcome.number("trials"), 100 * outcome.number("sites"));
  }
}

TEST(Dimers, FillAChainAsFlorySays) {
  const test::Outcome outcome =
      run("dimer_jamming", {"lattice.kind=chain", "lattice.size=[400001]", "run.time=10"});
  for (std::size_t index = 0; index <= 20; ++index) {
    const double time = outcome.arrays.at("time")[index];
    EXPECT_NEAR(outcome.arrays.at("coverage/A")[index], 1 - std::exp(-2 * (1 - std::exp(-time))), 0.003);
  }
}

TEST(ContactProcess, DecaysAsAPowerAtItsCriticalPoint) {
  const test::Outcome outcome = run("contact_process", {"lattice.size=[256,256]", "run.time=50"});
  EXPECT_NEAR(outcome.arrays.at("coverage/A")[50] * std::pow(25, 0.4505), 0.61, 0.05);
  EXPECT_NEAR(outcome.number("coverage.A") * std::pow(50, 0.4505), 0.61, 0.07);
}

TEST(ContactProcess, DiesOutBelowIt) {
  const test::Outcome outcome =
      run("contact_process", {"lattice.size=[32,32]", "parameters.lambda=1.2", "run.time=1e7"});
  EXPECT_EQ(outcome.report.at("state").text(), "empty");
  EXPECT_EQ(outcome.number("mean_coverage.A.value"), 0);
}

TEST(LatticeGas, HasOnsagersCoverageUnderEveryRateLaw) {
  for (const std::string law : {"initial-state", "metropolis", "glauber"}) {
    const auto coverage = [&](const char* mode, const char* time) {
      return run("lattice_gas", {"lattice.size=[32,32]", mode, time, "reaction[0].rate_law=" + law})
          .number("mean_coverage.A.value");
    };
    EXPECT_NEAR(coverage("run.mode=asynchronous", "run.time=12000"), (1 + 0.911319) / 2, 0.006) << law;
    EXPECT_NEAR(coverage("run.mode=rejection-free", "run.time=300000"), (1 + 0.911319) / 2, 0.003) << law;
  }
}

// The known density of hard squares at activity 1.
TEST(LatticeGas, MayExcludeNeighboursByAHugeEnergy) {
  const test::Outcome outcome =
      run("lattice_gas", {"lattice.size=[16,16]", "interaction[0].energy=400", "start={}", "output={}",
                          "run={time=2000}", "reaction[0].rate=1", "reaction[0].rate_law=metropolis"});
  EXPECT_NEAR(outcome.number("mean_coverage.A.value"), 0.22657, 4 * outcome.number("mean_coverage.A.error"));
  EXPECT_LT(outcome.number("mean_coverage.A.error"), 0.002);
}

TEST(LatticeGas, HasOnsagersNeighbourCorrelation) {
  const test::Outcome outcome = run("lattice_gas", {"lattice.size=[48,48]", "parameters.K=0.3",
                                                    "run.time=3000", "output.pair_samples=200"});
  const std::vector<double>& pairs =
      outcome.arrays.at("pairs/probability");  // empty-empty, empty-A, A-A, ...
  EXPECT_NEAR(pairs[0] - 2 * pairs[1] + pairs[2], 0.352250, 0.008);
  EXPECT_NEAR(outcome.number("mean_coverage.A.value"), 0.5, 4 * outcome.number("mean_coverage.A.error"));
}

TEST(Zgb, FollowsTheKnownTransient) {
  const test::Outcome outcome =
      run("zgb", {"lattice.size=[700,700]", "run.time=10", "run.average_from=5", "output.interval=1"});
  for (const auto& [time, co, o] :
       {std::tuple{1, 0.0807, 0.2734}, {2, 0.0754, 0.3395}, {5, 0.0545, 0.4345}, {10, 0.0353, 0.5061}}) {
    EXPECT_NEAR(outcome.arrays.at("coverage/CO")[time], co, 0.0025);
    EXPECT_NEAR(outcome.arrays.at("coverage/O")[time], o, 0.007);
  }
}

// A fixed order among competing reactions would lower the rate to 0.068, and favour an axis.
TEST(Zgb, IsIsotropicAndHasTheKnownRateNearTheOxygenEdge) {
  const test::Outcome outcome =
      run("zgb", {"lattice.size=[160,160]", "parameters.y=0.42", "run.time=1100", "run.average_from=150",
                  "output.pair_shells=1", "output.pair_samples=500"});
  EXPECT_NEAR(outcome.number("tof.CO2.value"), 0.0722, 0.002);
  EXPECT_NEAR(outcome.number("mean_coverage.O.value"), 0.8263, 0.005);
  EXPECT_NEAR(outcome.number("tof.CO2.value"), 0.42 * outcome.number("mean_coverage.empty.value"), 3e-4);
  const std::vector<double>& pairs = outcome.arrays.at("pair_probability");  // two offsets of 3 x 3 species
  EXPECT_NEAR(pairs[0] / pairs[9], 1, 0.008);
}

TEST(Zgb, IsPoisonedOutsideItsWindow) {
  for (const auto& [y, species] : {std::pair{"0.35", "O"}, {"0.56", "CO"}}) {
    const test::Outcome outcome = run("zgb", {"lattice.size=[48,48]", std::string("parameters.y=") + y,
                                              "run.time=1e8", "run.average_from=1e7"});
    EXPECT_EQ(outcome.report.at("state").text(), "poisoned");
    EXPECT_EQ(outcome.number(std::string("mean_coverage.") + species + ".value"), 1);
    EXPECT_EQ(outcome.number("tof.CO2.value"), 0);
  }
}

TEST(Sampling, ChangesNeitherTheTrajectoryNorTheAverages) {
  const auto sampled = [](const std::string& setting) {
    return run("zgb", {"lattice.size=[211,203]", "run.time=7", "run.average_from=2", setting});
  };
  const test::Outcome rare = sampled("output.interval=7");
  for (const char* setting : {"output.interval=0.0123", "output.snapshot_interval=0.7"}) {
    const test::Outcome often = sampled(setting);
    EXPECT_EQ(often.arrays.at("lattice"), rare.arrays.at("lattice"));
    for (const char* key :
         {"trials", "events", "mean_coverage.O.value", "mean_coverage.O.error", "tof.CO2.value"}) {
      EXPECT_EQ(often.number(key), rare.number(key)) << key;
    }
  }
}

TEST(Start, HasTheGivenCoveragesInRandomPlaces) {
  const test::Outcome outcome = run_text(
      "species = ['B']\nlattice = {kind = 'square', size = [400, 250]}\nstart.coverage = {A = 0.3, B = "
      "0.25}\n"
      "reaction = [{equation = 'A* -> *', rate = 1}]\nrun.time = 1e-7\noutput.pair_shells = 4");
  EXPECT_EQ(outcome.arrays.at("coverage/A")[0], 0.3);
  EXPECT_EQ(outcome.arrays.at("coverage/B")[0], 0.25);
  for (const double correlation : outcome.arrays.at("pairs/correlation")) EXPECT_NEAR(correlation, 1, 0.03);
}

// Each strike burns a whole cluster, so that no footprint holds it.
TEST(InstantReactions, MayFormChainsOfAnyLength) {
  const test::Outcome outcome = run_text(
      "lattice = {kind = 'chain', size = 500}\nstart.coverage.tree = 1\nrun.time = 100\n"
      "reaction = [{equation = 'tree* -> fire*', rate = 0.01}, {equation = 'fire* + tree* -> 2 fire*', rate "
      "= 'instant'}]");
  EXPECT_EQ(outcome.number("coverage.fire"), 1);
  EXPECT_EQ(outcome.arrays.at("events/tree* -> fire*").back(), 1);
}

}  // namespace
}  // namespace isobit::surface
