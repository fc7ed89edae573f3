// The rejection-free engine against brute force.
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <set>

#include "isobit/surface/events/compile/mechanism.hpp"
#include "isobit/surface/events/kernel/choice.hpp"
#include "surface/events/models.hpp"

namespace isobit::surface {
namespace {

using brute_force::Configuration;

bool is_by_class(const Model& model) { return compile_events(model)->tables().by_class != 0; }
bool has_fields(const Model& model) { return compile_events(model)->tables().fields.slots != 0; }

// Whether an event of `from`, and then instant ones until none is possible, can lead to `to`.
bool leads_to(const Model& model, const Configuration& from, const Configuration& to, std::int64_t events) {
  const auto transitions = brute_force::transitions(model, from);
  if (events == 0)
    return from == to && (transitions.empty() || !model.reactions[transitions[0].reaction].instant);
  return std::ranges::any_of(transitions,
                             [&](const auto& first) { return leads_to(model, first.to, to, events - 1); });
}

// The wait before each event gives away the total rate that the engine had.
void follow_events(const Model& model, std::uint64_t seed, int count) {
  const auto run = start(model, seed);
  Reading last = go_to(*run, 0);
  Configuration sites = configuration_of(model, *run);
  for (int event = 0; event < count; ++event) {
    double total = 0;
    for (const auto& transition : brute_force::transitions(model, sites)) total += transition.rate;
    ASSERT_EQ(last.halted, total == 0);
    ASSERT_NEAR(last.energy, brute_force::energy(model, sites), 1e-11);
    if (last.halted) return;
    const Reading next = go_to(*run, kNever, last.events + 1);
    const double wait = events::Dice::of(Random(seed), last.trials).wait / total;
    ASSERT_NEAR(next.time - last.time, wait, 1e-12 * wait + 1e-15 * next.time) << "event " << event;
    const Configuration before = std::exchange(sites, configuration_of(model, *run));
    if (next.events - last.events <= (sites.size() < 10 ? 3 : 1)) {
      ASSERT_TRUE(leads_to(model, before, sites, next.events - last.events));
    }
    last = next;
  }
}

TEST(RejectionFree, HasTheRatesOfBruteForceAfterEveryEvent) {
  int by_class = 0;
  constexpr int kModels = 90;
  for (int seed = 0; seed < kModels; ++seed) {
    SCOPED_TRACE(seed);
    const Model model = random_model(seed, 4 + seed % 5 * 4);
    by_class += is_by_class(model) ? 1 : 0;
    follow_events(model, seed, 25);
  }
  EXPECT_GT(by_class, kModels / 5);
  EXPECT_LT(by_class, kModels * 4 / 5);
}

TEST(RejectionFree, HasThoseRatesWithFields) {
  int with_fields = 0;
  constexpr int kModels = 16;
  for (int seed = 0; seed < kModels; ++seed) {
    SCOPED_TRACE(seed);
    const Model model = crowded_model(seed, 8 + seed % 3 * 3);
    with_fields += has_fields(model) ? 1 : 0;
    follow_events(model, seed, 12);
  }
  EXPECT_GT(with_fields, kModels / 2);
}

TEST(RejectionFree, KeepsSmallEnergiesBesideAHugeOne) {
  Model model = bare_model("triangular", {7, 4, 1});
  add_step(model, {kEmpty}, {kA}, 1).law = RateLaw::kGlauber;
  add_step(model, {kA, kEmpty}, {kEmpty, kA}, 1).law = RateLaw::kGlauber;
  for (int along = 1; along < 4; ++along) {
    for (int across = 0; across < 4; ++across) {
      const Figure triplet{{{{}, kA, kA}, {{{along, 0, 0}}, kA, kA}, {{{across, 1, 0}}, kA, kA}},
                           0.01 * along - 0.007 * across};
      model.clusters.push_back({.figures = {triplet}});
    }
  }
  ASSERT_TRUE(has_fields(model));
  add_pair_energy(model, kB, kB, 1e20);
  EXPECT_FALSE(has_fields(model));
  follow_events(model, 1, 25);
}

TEST(RejectionFree, ChoosesFromRunningSumsAsFromWeights) {
  const std::vector<double> weights{0, 3, 0, 0, 1e-20, 0.1, 7, 0, 2, 0, 0};
  std::vector<double> sums(weights.size());
  std::partial_sum(weights.begin(), weights.end(), sums.begin());
  for (int count = 2; count <= std::ssize(weights); ++count) {
    for (const double target : {0.0, 2.9, 3.0, 3.05, 3.1, 10.0, 10.1, 12.1, 13.0}) {
      double rest = target;
      const int expected = events::choose(count, rest, [&](int index) { return weights[index]; });
      EXPECT_EQ(events::choose_by_sums(count, target, sums.data()), expected);
      EXPECT_GT(weights[expected], 0);
    }
  }
}

class Sample {
 public:
  void add(double value) {
    ++count_;
    sum_ += value;
    squares_ += value * value;
  }
  // One more run than was made stands for what is too rare to be seen.
  void expect_mean(double exact) const {
    const double mean = sum_ / count_;
    EXPECT_NEAR(mean, exact,
                4.5 * std::sqrt(std::max(0.0, squares_ / count_ - mean * mean + 1 / count_) / count_));
  }

 private:
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

void expect_master_equation(const Model& model, double time, int steps, int runs) {
  const brute_force::Means exact = brute_force::master_equation(model, time, steps);
  std::vector<Sample> census(exact.census.size());
  std::vector<Sample> integral(exact.census.size());
  std::vector<Sample> events(exact.events.size());
  const auto mechanism = compile_events(model);
  for (int seed = 0; seed < runs; ++seed) {
    const auto run = make_rejection_free({&model, mechanism, static_cast<std::uint64_t>(seed)});
    const Reading reading = go_to(*run, time);
    for (std::size_t index = 0; index < census.size(); ++index) {
      census[index].add(static_cast<double>(reading.census[index]));
      integral[index].add(reading.census_integral[index]);
    }
    for (std::size_t index = 0; index < events.size(); ++index)
      events[index].add(static_cast<double>(reading.reaction_events[index]));
  }
  for (std::size_t index = 0; index < census.size(); ++index) {
    census[index].expect_mean(exact.census[index]);
    integral[index].expect_mean(exact.census_integral[index]);
  }
  for (std::size_t index = 0; index < events.size(); ++index) events[index].expect_mean(exact.events[index]);
}

TEST(RejectionFree, FollowsTheMasterEquation) {
  std::set<bool> kinds;
  for (int seed = 100; seed < 116; ++seed) {
    SCOPED_TRACE(seed);
    const Model model = random_model(seed, 4);
    kinds.insert(is_by_class(model));
    expect_master_equation(model, 2, 200, 8000);
  }
  EXPECT_EQ(kinds.size(), 2);
}

TEST(RejectionFree, FollowsTheMasterEquationUnderRamps) {
  for (int seed = 200; seed < 204; ++seed) {
    SCOPED_TRACE(seed);
    Model model = random_model(seed, 3);
    add_ramp(model, seed % 2 == 0 ? 60 : -40);
    expect_master_equation(model, 2, 60, 1500);
  }
}

}  // namespace
}  // namespace isobit::surface
