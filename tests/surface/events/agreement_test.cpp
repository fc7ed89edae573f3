// The two exact engines have the same statistics on any mechanism that both can run.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "isobit/surface/case.hpp"
#include "support/solving.hpp"
#include "surface/random_case.hpp"

namespace isobit::surface {
namespace {

constexpr int kSeeds = 16;

struct Moments {
  double mean = 0;
  double square = 0;

  void add(double value) {
    mean += value / kSeeds;
    square += value * value / kSeeds;
  }
  double variance_of_mean() const { return std::max(0.0, square - mean * mean) / (kSeeds - 1); }
};

// Counts of sites at the end and of events after the start, which a transient makes depend on all rates.
std::map<std::string, Moments> counts_of(const std::string& text, const std::string& mode, int first_seed) {
  std::map<std::string, Moments> counts;
  for (int seed = first_seed; seed < first_seed + kSeeds; ++seed) {
    const std::string run = fmt::format("run={{time=2, average_from=0, seed={}, mode='{}'}}", seed, mode);
    const Value report =
        test::solve(read_case, test::case_from_text(text, {run, "output={lattice=false, interval=2}"}))
            .report;
    const double sites = report.at("sites").number();
    for (const std::string& name : report.at("coverage").keys())
      counts[name].add(report.at("coverage").at(name).number() * sites);
    for (const std::string& name : report.at("reactions").keys())
      counts[name].add(report.at("reactions").at(name).at("events").number());
  }
  return counts;
}

TEST(ExactEngines, AgreeOnRandomMechanisms) {
  int cases = 0;
  int compared = 0;
  double squares = 0;
  for (int seed = 0; seed < 80; ++seed) {
    Chooser random(seed);
    const std::string text = random_case_text(random, Mode::kAsynchronous);
    SCOPED_TRACE(text);
    std::map<std::string, Moments> trials;
    if (test::input_error([&] { trials = counts_of(text, "asynchronous", 0); }) != "no error") continue;
    ++cases;
    for (const auto& [name, events] : counts_of(text, "rejection-free", kSeeds)) {
      const double difference = events.mean - trials[name].mean;
      const double variance = events.variance_of_mean() + trials[name].variance_of_mean();
      // One count more than was seen stands for what is too rare to show.
      EXPECT_LT(std::fabs(difference), 5 * std::sqrt(variance + 1.0 / kSeeds / kSeeds)) << name;
      if (variance < 0.1) continue;
      squares += difference * difference / variance;
      ++compared;
    }
  }
  EXPECT_GT(cases, 30);
  EXPECT_NEAR(squares / compared, 1.07, 0.4);
}

}  // namespace
}  // namespace isobit::surface
