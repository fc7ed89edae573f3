// Nothing but the model and the seed decides a rejection-free run.
#include <gtest/gtest.h>

#include <deque>

#include "isobit/io/archive.hpp"
#include "support/gpu.hpp"
#include "surface/events/models.hpp"

namespace isobit::surface {
namespace {

// Some have fields, some a ramp, and some stiffness scaling that soon sets in.
Model varied_model(int seed, int sites) {
  Model model = seed % 7 < 2 ? crowded_model(seed, sites) : random_model(seed, sites);
  if (seed % 4 == 1) add_ramp(model, 5);
  if (seed % 3 == 0)
    model.stiffness = {.check_every = 100, .min_separation = 0.5, .max_separation = 1, .tolerance = 0.3};
  return model;
}

auto contents(const Reading& reading) {
  return std::tuple(reading.cause, reading.time, reading.events, reading.trials, reading.census,
                    reading.census_integral, reading.reaction_events, reading.energy, reading.halted,
                    reading.last_event_time);
}

TEST(RejectionFree, HasTheSameBitsWhereverItStopsOrIsRestored) {
  for (int seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    const Model model = varied_model(seed, seed % 5 == 0 ? 5000 : 100);
    const double end = seed % 5 == 0 ? 0.5 : 8;
    const auto whole = start(model, seed);
    const Reading expected = go_to(*whole, end);

    auto broken = start(model, seed);
    for (int piece = 1; piece < 9; ++piece) {
      go_to(*broken, end * piece / 9, piece % 2 == 0 ? kNoCount : expected.events * piece / 9);
      const std::vector<std::byte> bytes = saved(*broken);
      broken = start(model, seed);
      Archive archive(bytes);
      broken->keep(archive);
    }
    EXPECT_EQ(contents(go_to(*broken, end)), contents(expected));
    EXPECT_EQ(saved(*broken), saved(*whole));
  }
}

// Only within a leg does the engine know that an event takes back the one before, or recall a rate.
TEST(RejectionFree, HasTheSameBitsOneEventAtATime) {
  for (int seed = 0; seed < 28; ++seed) {
    SCOPED_TRACE(seed);
    Model model = varied_model(seed, 12);
    model.reactions[1].rate *= 30;
    const auto whole = start(model, seed);
    go_to(*whole, kNever, 200);
    const auto halting = start(model, seed);
    for (int count = 1; count <= 200; ++count) go_to(*halting, kNever, count);
    EXPECT_EQ(saved(*halting), saved(*whole));
  }
}

TEST(RejectionFree, ReadsTimesAndCountsInTheirOrder) {
  Model model = bare_model("chain", {50, 1, 1});
  add_step(model, {kEmpty}, {kA}, 1);
  const auto run = start(model, 1);
  const Leg leg{{0, 0.5, 1000, kNever}, {0, 1, 49, kNoCount}};
  run->aim(leg);
  run->advance();
  using enum Reading::Cause;
  const std::vector causes{kCount, kTime, kCount, kTime, kCount, kTime, kPause};
  ASSERT_EQ(run->readings(), causes.size());
  Reading reading;
  for (int index = 0; index < run->readings(); ++index) {
    run->read(index, reading);
    EXPECT_EQ(reading.cause, causes[index]);
    EXPECT_EQ(reading.halted, index >= 5);
    EXPECT_EQ(reading.census[kA], reading.events);
    EXPECT_NEAR(reading.census_integral[kEmpty] + reading.census_integral[kA], 50 * reading.time, 1e-9);
  }
  EXPECT_EQ(reading.events, 50);
  EXPECT_EQ(reading.time, reading.last_event_time);
}

TEST(RejectionFree, SharesTablesBetweenModelsThatDifferInRates) {
  const Model model = random_model(7, 100);
  Model other = model;
  other.reactions[0].rate *= 3;
  other.conditions.thermal_energy = 2;
  EXPECT_EQ(compile_events(model), compile_events(other));
  other.lattice.size[0] += 1;
  EXPECT_NE(compile_events(model), compile_events(other));
}

// Every third member sits out the second leg.
void expect_bits_of_lone_runs(const Device& device, int models, int replicas, int sites, double end) {
  std::deque<Model> all;
  std::vector<Departure> departures;
  for (int model = 0; model < models; ++model) {
    all.push_back(varied_model(model, sites));
    for (int seed = 0; seed < replicas; ++seed) departures.push_back(departure_of(all.back(), seed));
  }
  const auto convoy = make_rejection_free_convoy(std::move(departures), device);
  const auto end_of = [&](int index) { return index % 3 == 0 ? end / 2 : end; };
  std::vector<Reading> last(static_cast<std::size_t>(models) * replicas);
  for (const double stop : {end / 2, end}) {
    const Leg leg{{stop}, {kNoCount}};
    for (bool any = true; std::exchange(any, false);) {
      for (int index = 0; index < std::ssize(last); ++index) {
        if (last[index].time >= std::min(stop, end_of(index))) continue;
        convoy->member(index).aim(leg);
        any = true;
      }
      convoy->advance();
      for (int index = 0; index < std::ssize(last); ++index)
        convoy->member(index).read(convoy->member(index).readings() - 1, last[index]);
    }
  }
  for (int index = 0; index < std::ssize(last); ++index) {
    const auto alone = start(all[index / replicas], index % replicas);
    ASSERT_EQ(contents(last[index]), contents(go_to(*alone, end_of(index)))) << index;
    ASSERT_EQ(saved(convoy->member(index)), saved(*alone)) << index;
  }
}

TEST(RejectionFree, GivesEachOfAConvoyItsOwnBits) { expect_bits_of_lone_runs(Device::cpu(2), 12, 2, 60, 4); }

void expect_failures_to_stay_alone(const Device& device) {
  Model sound = bare_model("square", {6, 6, 1});
  add_step(sound, {kEmpty}, {kA}, 1);
  Model too_fast = sound;
  add_step(too_fast, {kA}, {kB}, 1e290);
  Model crowded = sound;
  crowded.seedings.push_back({.count = 37, .placements = sound.reactions[0].placements});
  std::vector<Departure> departures;
  for (const Model* model : {&too_fast, &sound, &crowded}) departures.push_back(departure_of(*model, 1));
  const auto convoy = make_rejection_free_convoy(std::move(departures), device);
  const Leg leg{{1}, {kNoCount}};
  for (int index = 0; index < 3; ++index) convoy->member(index).aim(leg);
  convoy->advance();
  EXPECT_THROW(convoy->member(0).readings(), RunError);
  EXPECT_EQ(convoy->member(1).readings(), 1);
  EXPECT_THROW(convoy->member(2).readings(), InputError);
  const auto alone = start(sound, 1);
  go_to(*alone, 1);
  EXPECT_EQ(saved(convoy->member(1)), saved(*alone));
}

TEST(RejectionFree, LetsAConvoyOutliveRunsThatFail) { expect_failures_to_stay_alone(Device::cpu()); }

using RejectionFreeOnGpu = test::GpuTest;

TEST_F(RejectionFreeOnGpu, LetsAConvoyOutliveRunsThatFail) { expect_failures_to_stay_alone(Device::gpu()); }

TEST_F(RejectionFreeOnGpu, GivesAFewRunsTheirOwnBits) {
  expect_bits_of_lone_runs(Device::gpu(4), 24, 1, 60, 1);
}

// So many that threads of a warp have runs of their own, and that blocks shrink to one warp.
TEST_F(RejectionFreeOnGpu, GivesThousandsOfRunsTheirOwnBits) {
  expect_bits_of_lone_runs(Device::gpu(4), 60, 70, 40, 1);
}

TEST_F(RejectionFreeOnGpu, GivesRunsTooLargeForSharedMemoryTheirOwnBits) {
  Model model = bare_model("square", {500, 500, 1});
  add_step(model, {kEmpty, kEmpty}, {kA, kB}, 1);
  add_step(model, {kA}, {kEmpty}, 300);
  std::vector<Departure> departures(1);
  departures[0] = {&model, compile_events(model), 1};
  const auto convoy = make_rejection_free_convoy(std::move(departures), Device::gpu());
  const Leg leg{{kNever}, {1500}};
  convoy->member(0).aim(leg);
  convoy->advance();
  const auto alone = start(model, 1);
  go_to(*alone, kNever, 1500);
  EXPECT_EQ(saved(convoy->member(0)), saved(*alone));
}

}  // namespace
}  // namespace isobit::surface
