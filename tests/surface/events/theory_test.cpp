// The rejection-free engine against exact results, where rates lie far apart.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "isobit/surface/events/compile/mechanism.hpp"
#include "isobit/surface/events/costs.hpp"
#include "isobit/surface/events/kernel/choice.hpp"
#include "support/solving.hpp"
#include "surface/events/models.hpp"

namespace isobit::surface {
namespace {

using testing::HasSubstr;

// The same model, made to take the tree of sums by bystanders that change no rate.
Model with_tree(Model model) {
  Reaction& reaction = model.reactions[0];
  reaction.rate_table = {reaction.rate};
  for (int count = 1; count <= 12; ++count)
    reaction.placements[0].bystanders.push_back({{{count % 4, count / 4, 0}, 0}, kA, 0});
  return model;
}

class BothWaysOfChoosing : public testing::TestWithParam<bool> {
 protected:
  static Model varied(const Model& model) {
    Model own = GetParam() ? model : with_tree(model);
    EXPECT_EQ(compile_events(own)->tables().by_class != 0, GetParam());
    return own;
  }
};
INSTANTIATE_TEST_SUITE_P(RejectionFree, BothWaysOfChoosing, testing::Bool());

// A running sum of rates would lose the slow steps, and a plain clock the waits of the fast ones.
TEST_P(BothWaysOfChoosing, KeepsSlowAndFastStepsRight) {
  Model model = bare_model("square", {8, 8, 1});
  add_step(model, {kEmpty}, {kA}, 1e-3);
  add_step(model, {kA}, {kEmpty}, 3e20);
  add_step(model, {kA}, {kB}, 1e20);
  add_step(model, {kB}, {kEmpty}, 1e-3);
  model = varied(model);
  const double time = 2e6;
  const Reading end = go_to(*start(model, 1), time);
  const double landings = 64 * time * 0.8e-3;
  EXPECT_NEAR(end.reaction_events[0], landings, 4 * std::sqrt(landings));
  EXPECT_NEAR(end.reaction_events[2], landings / 4, 4 * std::sqrt(landings / 4));
  EXPECT_NEAR(end.census_integral[kA] * 4e20, landings, 6 * std::sqrt(landings));
  EXPECT_NEAR(end.census_integral[kB] / 64 / time, 0.2, 0.006);
}

// B lands between two A and reacts with the one on its left or on its right, by steps listed in that order.
TEST_P(BothWaysOfChoosing, BreaksTiesFairly) {
  for (const bool instant : {false, true}) {
    Model model = bare_model("square", {8, 8, 1});
    add_step(model, {kA}, {kB}, 1);
    add_step(model, {kEmpty}, {kA}, 1e10);
    Reaction each_way = add_step(model, {kB, kA}, {kEmpty, kEmpty}, 1e20);
    model.reactions.pop_back();
    each_way.instant = instant;
    for (const Placement& placement : std::vector(each_way.placements)) {
      each_way.placements = {placement};
      model.reactions.push_back(each_way);
    }
    model = varied(model);
    const Reading end = go_to(*start(model, 1), 500);
    const double quarter = static_cast<double>(end.reaction_events[0]) / 4;
    EXPECT_NEAR(quarter, 8000, 200);
    for (int way = 0; way < 4; ++way)
      EXPECT_NEAR(end.reaction_events[2 + way], quarter, 4 * std::sqrt(0.75 * quarter)) << way;
  }
}

// At K = 0.3 the square Ising model has the neighbour correlation 0.352250 (Onsager).
TEST_P(BothWaysOfChoosing, HasTheEnergyOfTheIsingModel) {
  constexpr double kCoupling = 0.3;
  Model model = bare_model("square", {24, 24, 1});
  add_step(model, {kEmpty}, {kA}, 1);
  add_step(model, {kA}, {kEmpty}, std::exp(8 * kCoupling));
  add_pair_energy(model, kA, kA, -2 * kCoupling);
  model = varied(model);
  const auto run = start(model, 1);
  constexpr int kSamples = 400;
  double correlation = 0;
  for (int sample = 0; sample < kSamples; ++sample) {
    const Reading reading = go_to(*run, 50 + 3 * sample);
    const double filled_bonds = reading.energy / (-4 * kCoupling) / (2 * 576);
    correlation += (1 - 4 * (static_cast<double>(reading.census[kA]) / 576 - filled_bonds)) / kSamples;
  }
  EXPECT_NEAR(correlation, 0.352250, 0.009);
}

TEST(RejectionFree, NeverChoosesAWeightOfZero) {
  const std::array<double, 4> weights{0, 1e-20, 1, 0};
  const auto chosen = [&](double target) {
    return events::choose(4, target, [&](int index) { return weights[index]; });
  };
  EXPECT_EQ(chosen(0), 1);
  EXPECT_EQ(chosen(1e-20), 2);
  EXPECT_EQ(chosen(1), 2);
  EXPECT_EQ(chosen(2), 2);
}

// First-order desorption leaves exp(-integral of k) of the molecules.
TEST(RejectionFree, IntegratesARampExactly) {
  Model model = bare_model("square", {200, 200, 1});
  model.conditions.ramp = 10;
  add_step(model, {kEmpty}, {kA}, 1e13).placements[0].barrier.height = 45;
  const auto run = start(model, 1);
  constexpr double kStep = 1e-3;
  double integral = 0;
  for (int step = 1; step <= 18000; ++step) {
    integral += kStep * 1e13 * std::exp(-45 * 300 / (300 + 10 * (step - 0.5) * kStep));
    if (step % 1000 != 0) continue;
    const double left = std::exp(-integral);
    EXPECT_NEAR(go_to(*run, step * kStep).census[kEmpty], 40000 * left,
                1 + 4 * std::sqrt(40000 * left * (1 - left)));
  }
  EXPECT_GT(integral, 5);
}

TEST(RejectionFree, RefusesWhatItCannotRun) {
  const auto refusal = [](const Model& model) {
    return test::input_error([&] { go_to(*start(model, 1), 1); });
  };
  Model model = bare_model("square", {1, 5, 1});
  add_step(model, {kEmpty, kEmpty}, {kA, kB}, 1);
  EXPECT_THAT(refusal(model), HasSubstr("meets itself around the periodic lattice"));
  model.lattice.size = {50000, 50000, 1};
  EXPECT_THAT(refusal(model), HasSubstr("use a smaller lattice.size"));
  model.lattice.size = {5, 5, 1};
  add_step(model, {kA, kB}, {kB, kA}, 0).instant = true;
  EXPECT_THAT(refusal(model), HasSubstr("set each other off without end"));
}

TEST(RejectionFree, ExpectsNoEventsFromAFastStepThatWaitsForASlowOne) {
  Model model = bare_model("square", {10, 10, 1});
  add_step(model, {kEmpty}, {kA}, 2);
  add_step(model, {kA}, {kEmpty}, 1e20);
  EXPECT_EQ(events::most_events(model, 50), 100 * (1 + 2 * 50));
}

}  // namespace
}  // namespace isobit::surface
