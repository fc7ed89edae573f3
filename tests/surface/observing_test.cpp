#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "isobit/surface/case.hpp"
#include "isobit/surface/observing/estimate.hpp"
#include "isobit/surface/trials/random.hpp"
#include "support/solving.hpp"

namespace isobit::surface {
namespace {

constexpr const char* kBranches = "examples/surface/rate_control.toml";
constexpr std::array kExactModes{"run.mode=asynchronous", "run.mode=rejection-free"};

/// The exact steady state of that example.
struct Branches {
  double a = 2, d = 1, b = 1.5, c = 0.5, p = 0.1, q = 0.2;

  double coverage() const { return a / (d + b + c) / (1 + a / (d + b + c) + p / q); }
  double tof() const { return b * coverage(); }
};

// The example with one run, and other limits.
test::Outcome run_branches(const std::string& limits, std::vector<std::string> settings = {}) {
  settings.insert(settings.begin(), {"run={" + limits + "}", "output.lattice=false"});
  Value tree = test::case_from_file(kBranches, settings).value();
  tree.erase("rate_control");
  return test::solve(read_case, Setting::root(tree));
}

bool covers(const test::Outcome& outcome, const std::string& key, double exact, double errors = 2) {
  return std::fabs(outcome.number(key + ".value") - exact) <= errors * outcome.number(key + ".error");
}

// The share of series whose mean lies within two errors of 0. `next(word)` makes a bin from a random word.
template <class Next>
double share_covered(double quantum, double mean, const Next& next) {
  constexpr int kSeries = 2000;
  int covered = 0;
  for (std::uint32_t series = 0; series < kSeries; ++series) {
    std::vector<double> sums(40);
    for (std::uint32_t bin = 0; bin < sums.size(); ++bin)
      sums[bin] = next(philox(1, {series, bin, 0, 0}).a * 0x1p-32);
    const Estimate found = estimate(sums, std::vector<double>(sums.size(), 1), quantum);
    covered += std::fabs(found.value - mean) < 2 * found.error ? 1 : 0;
  }
  return 1.0 * covered / kSeries;
}

TEST(Estimates, CoverTheTruthOfCorrelatedSeries) {
  for (const double memory : {0.0, 0.3, 0.6}) {
    double value = 0;
    EXPECT_NEAR(share_covered(0, 0, [&](double luck) { return value = memory * value + luck - 0.5; }), 0.95,
                0.03)
        << memory;
  }
}

TEST(Estimates, CoverTheTruthOfRareEvents) {
  for (const double events : {1.0, 2.5, 3.2, 5.0, 8.0, 15.0})
    EXPECT_GT(share_covered(1, events / 40, [&](double luck) { return luck < events / 40 ? 1.0 : 0.0; }),
              0.93)
        << events;
}

TEST(Estimates, TakeALoneCountForPoissons) {
  EXPECT_NEAR(estimate(std::array{400.0}, std::array{2.0}, 1).error, 10, 1);
}

TEST(ErrorBars, CoverExactValuesWhateverEndsTheRun) {
  constexpr int kSeeds = 150;
  const Branches exact;
  for (const char* limits : {"time=600", "events=3000", "time=1e6, until={tof='B', error=0.08}"}) {
    int covered = 0;
    for (int seed = 0; seed < kSeeds; ++seed) {
      const test::Outcome outcome = run_branches(
          fmt::format("{}, seed={}, mode='rejection-free'", limits, seed), {"lattice.size=[2,2]"});
      covered += (covers(outcome, "tof.B", exact.tof()) ? 1 : 0) +
                 (covers(outcome, "selectivity.B", 0.75) ? 1 : 0) +
                 (covers(outcome, "mean_coverage.A", exact.coverage()) ? 1 : 0);
    }
    EXPECT_NEAR(covered / (3.0 * kSeeds), 0.955, 0.035) << limits;
  }
}

TEST(Averages, DoNotDependOnSampling) {
  for (const char* limits :
       {"time=40", "events=9000", "time=40, events=1000000", "time=1e4, until='steady'"}) {
    const auto sampled = [&](const char* setting) {
      return run_branches(limits, {"run.mode=rejection-free", setting});
    };
    const test::Outcome never = sampled("output.interval=none");
    for (const char* setting : {"output.interval=0.37", "output.interval={events=77}",
                                "output.snapshot_interval={time=0.01, factor=1.7}"}) {
      const test::Outcome often = sampled(setting);
      for (const char* key :
           {"time", "events", "mean_coverage.A.value", "mean_coverage.A.error", "tof.B.value"})
        EXPECT_EQ(often.number(key), never.number(key)) << limits << ", " << setting << ": " << key;
    }
  }
}

TEST(Averages, CoverTheSecondHalfOfARunThatEndsAtACount) {
  const test::Outcome outcome = run_branches("events=20000");
  EXPECT_EQ(outcome.number("events"), 20000);
  EXPECT_EQ(outcome.report.at("ended_by").text(), "events");
  EXPECT_NEAR(outcome.number("averaging.from") / outcome.number("time"), 0.5, 0.02);
  EXPECT_EQ(outcome.arrays.at("time").size(), 101);
}

TEST(Averages, ThatDriftAreFlagged) {
  for (const char* mode : kExactModes) {
    const test::Outcome early =
        run_branches("time=40", {mode, "lattice.size=[60,60]", "parameters.p=0.01", "parameters.q=0.002"});
    EXPECT_FALSE(early.report.at("averaging").at("steady").boolean());
    EXPECT_NE(early.report.at("averaging").at("caution").text().find("still drifts"), std::string::npos);
    EXPECT_TRUE(run_branches("time=1000", {mode}).report.at("averaging").at("steady").boolean());
  }
}

TEST(StoppingRules, WaitForASlowSteadyState) {
  for (const char* mode : kExactModes) {
    const test::Outcome outcome = run_branches(
        "time=1e6, until='steady'", {mode, "lattice.size=[16,16]", "parameters.p=0.03", "parameters.q=0.01"});
    EXPECT_EQ(outcome.report.at("ended_by").text(), "until");
    EXPECT_TRUE(covers(outcome, "tof.B", Branches{.p = 0.03, .q = 0.01}.tof(), 4)) << mode;
    EXPECT_LT(outcome.number("time"), 3e4);
  }
}

TEST(StoppingRules, AreNotFooledByFastStepsAlone) {
  for (const char* mode : kExactModes) {
    const test::Outcome outcome = run_branches(
        "time=2000, until='steady'", {mode, "parameters.p=0", "parameters.q=1e-7", "start.coverage.P=0.5"});
    EXPECT_FALSE(outcome.report.at("converged").boolean());
    EXPECT_NE(outcome.report.at("averaging").at("caution").text().find("P stays on the surface"),
              std::string::npos);
  }
}

// Q could leave only with a gas of which there is none, so the run need not wait for that.
TEST(StoppingRules, DoNotWaitForAStepThatCountsNeighboursAndCannotHappen) {
  const test::Outcome outcome = test::solve(read_case, test::case_from_text(R"(
    solver = "surface"
    lattice = {kind = "square", size = [12, 12]}
    gas = {A.pressure = 1, X.pressure = 0}
    start.coverage.Q = 0.25
    run = {time = 1e5, until = "steady"}
    reaction = [{equation = "A(g) + * <-> A*", rate = 1, reverse_rate = 1},
                {equation = "X(g) + Q* -> *", rate = "1 + n", count.n.species = "A"}])"));
  EXPECT_EQ(outcome.report.at("ended_by").text(), "until");
}

TEST(StoppingRules, ReachTheStatedErrorOrSayThatTheyDidNot) {
  for (const char* mode : kExactModes) {
    const test::Outcome met = run_branches("time=1e6, until={tof='B', error=0.01}", {mode});
    EXPECT_TRUE(met.report.at("converged").boolean());
    EXPECT_NEAR(met.number("tof.B.error") / met.number("tof.B.value"), 0.007, 0.003);
    const test::Outcome cut = run_branches("time=200, until={tof='B', error=0.001}", {mode});
    EXPECT_FALSE(cut.report.at("converged").boolean());
    EXPECT_EQ(cut.report.at("ended_by").text(), "time");
  }
}

TEST(StoppingRules, EndWithAHalt) {
  for (const char* mode : kExactModes) {
    const test::Outcome outcome =
        run_branches("time=1e6, until={tof='B', error=1e-4}", {mode, "parameters.q=0"});
    EXPECT_EQ(outcome.report.at("ended_by").text(), "halt");
    EXPECT_EQ(outcome.number("time"), outcome.number("last_event_time"));
    EXPECT_EQ(outcome.number("mean_coverage.P.value"), 1);
    EXPECT_EQ(outcome.number("tof.B.error"), 0);
  }
}

TEST(RateControl, MatchesTheExactDerivatives) {
  const auto degree = [](const std::vector<double Branches::*>& rates) {
    Branches faster;
    for (const auto rate : rates) faster.*rate *= 1 + 1e-6;
    return (faster.tof() / Branches{}.tof() - 1) / 1e-6;
  };
  for (const char* mode : kExactModes) {
    const test::Outcome outcome = test::solve(
        read_case, test::case_from_file(kBranches, {mode, "run.until.error=0.01"}), Device::cpu(2));
    EXPECT_TRUE(covers(outcome, "rate_control.steps.adsorption", degree({&Branches::a, &Branches::d}), 4));
    EXPECT_TRUE(covers(outcome, "rate_control.steps.to B", degree({&Branches::b}), 4));
    EXPECT_TRUE(covers(outcome, "rate_control.steps.to C", degree({&Branches::c}), 4));
    EXPECT_TRUE(covers(outcome, "rate_control.steps.blocking", 0, 4));
    EXPECT_TRUE(covers(outcome, "rate_control.sum", 1, 4));
    EXPECT_LT(outcome.number("rate_control.sum.error"), 0.04);
  }
}

constexpr double kBarrierInKelvin = 1.2 / 8.617333262e-5;

double exact_peak() {
  double peak = 400;
  for (int pass = 0; pass < 20; ++pass)
    peak = kBarrierInKelvin / std::log(1e13 / 5 * peak * peak / kBarrierInKelvin);
  return peak;
}

test::Outcome heated(std::vector<std::string> settings) {
  settings.emplace_back("output.lattice=false");
  return test::solve(read_case, test::case_from_file("examples/surface/desorption.toml", settings));
}

TEST(Spectra, PeakWhereFirstOrderDesorptionDoes) {
  const double peak = exact_peak();
  const test::Outcome outcome = heated({});
  EXPECT_TRUE(covers(outcome, "desorption.CO.peak_temperature", peak, 4));
  EXPECT_LT(outcome.number("desorption.CO.peak_temperature.error"), 1.5);
  EXPECT_EQ(outcome.number("desorption.CO.amount"), 1);
  // By then a little over 1/e of the molecules are left.
  EXPECT_NEAR(outcome.number("desorption.CO.peak_rate"), 5 * kBarrierInKelvin / (peak * peak) * 0.39, 0.008);
  EXPECT_EQ(heated({"run.time=25"}).report.at("desorption").at("CO").at("peak_rate").kind(),
            Value::Kind::kNothing);
}

TEST(Spectra, HaveErrorsThatCoverThePeak) {
  constexpr int kSeeds = 200;
  int covered = 0;
  for (int seed = 0; seed < kSeeds; ++seed)
    covered += covers(heated({"lattice.size=[15,15]", fmt::format("run.seed={}", seed)}),
                      "desorption.CO.peak_temperature", exact_peak())
                   ? 1
                   : 0;
  EXPECT_NEAR(1.0 * covered / kSeeds, 0.955, 0.035);
}

TEST(ExactEngines, AgreeWithEachOther) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
      {"zgb_diffusion", {"lattice.size=[24,24]", "run={time=400}"}},
      {"small_system", {"run={time=50000}"}},
      {"lattice_gas", {"lattice.size=[12,12]", "parameters.K=0.25", "run={time=1500}"}}};
  for (const auto& [example, settings] : cases) {
    const auto run = [&](const char* mode) {
      std::vector<std::string> all = settings;
      all.emplace_back(mode);
      return test::solve(read_case, test::case_from_file("examples/surface/" + example + ".toml", all))
          .report;
    };
    const Value trials = run(kExactModes[0]);
    const Value events = run(kExactModes[1]);
    const auto compare = [&](const Value& one, const Value& other, const std::string& name) {
      EXPECT_NEAR(one.at("value").number(), other.at("value").number(),
                  4 * std::hypot(one.at("error").number(), other.at("error").number()))
          << example << ": " << name;
    };
    for (const std::string& name : trials.at("mean_coverage").keys())
      compare(trials.at("mean_coverage").at(name), events.at("mean_coverage").at(name), name);
    for (const std::string& name : trials.at("reactions").keys())
      compare(trials.at("reactions").at(name).at("rate"), events.at("reactions").at(name).at("rate"), name);
  }
}

}  // namespace
}  // namespace isobit::surface
