#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "isobit/surface/case.hpp"
#include "isobit/surface/engines/planner.hpp"
#include "isobit/surface/engines/room.hpp"
#include "isobit/surface/planning.hpp"
#include "isobit/surface/solver.hpp"
#include "support/gpu.hpp"
#include "support/ranks.hpp"
#include "support/solving.hpp"
#include "surface/oracle.hpp"
#include "surface/random_case.hpp"

namespace isobit::surface {
namespace {

constexpr const char* kZgb = "examples/surface/zgb.toml";

std::vector<State> without_gaps(const Portion& portion) {
  std::vector<State> own(portion.site_count());
  portion.get(0, own);
  return portion.share().ranks().gather<State>(own);
}

std::unique_ptr<Engine> start(const SurfaceCase& surface, const Device& device, const Schedule& schedule) {
  return make_engine(surface.system(), device, first_state(surface.system(), surface.start, device).states, 0,
                     schedule);
}

Trace oracle_of(const SurfaceCase& surface, Tick end) {
  return run_oracle(surface.system(), without_gaps(start(surface, Device::cpu(), {})->portion()), end);
}

Trace trace_of(const SurfaceCase& surface, Engine& engine, std::span<const Tick> stops) {
  const std::vector<Count> tallies = engine.advance(stops);
  const auto counters = static_cast<int>(surface.program.counters.size());
  Trace trace{without_gaps(engine.portion()), std::vector<std::int64_t>(surface.model.reactions.size())};
  trace.slot_sums = trace.events;
  for (std::size_t first = 0; first < tallies.size(); first += tally::size(counters)) {
    trace.trials += static_cast<std::int64_t>(tallies[first + tally::kTrials]);
    for (int counter = 0; counter < counters; ++counter) {
      const int reaction = surface.program.counters[counter].reaction;
      trace.events[reaction] += static_cast<std::int64_t>(tallies[first + tally::events(counter)]);
      trace.slot_sums[reaction] += static_cast<std::int64_t>(tallies[first + tally::slot_sum(counter)]);
    }
  }
  return trace;
}

// Halos may be far too thin and windows far too long, so that windows fail. A team makes the CPU play a GPU.
Schedule random_schedule(Chooser& random, int axes, bool has_team) {
  Schedule schedule{.window_slots = random.between(1, kMostWindowSlots)};
  for (int axis = 0; axis < axes; ++axis) {
    schedule.core[axis] = axes == 1 ? random.between(40, 900) : random.between(5, axes == 2 ? 70 : 16);
    schedule.halo[axis] = random.between(2, axes == 3 ? 5 : 8);
  }
  if (has_team) {
    schedule.team = 32 * random.between(2, 8);
    schedule.slots_per_round = random.between(1, 2);
  }
  schedule.claim_size = random.one_in(3) ? 16 : 1 << random.between(0, 6);
  return schedule;
}

/// What the random cases of a test went through, to be sure that it tested what it was meant to.
struct Variety {
  int cases = 0;
  int with_followers = 0;
  int with_chains = 0;
  int with_influences = 0;
  int serial = 0;
  std::int64_t events = 0;
  std::int64_t windows_redone = 0;
  std::int64_t rescues = 0;
  std::int64_t split_rescues = 0;
  int pooled = 0;
  std::int64_t tiles_lent = 0;

  void add(const Program& program, const Trace& trace) {
    const auto any = [&](auto has) { return std::ranges::any_of(program.processes, has) ? 1 : 0; };
    ++cases;
    with_followers += any([](const Process& process) { return !process.followers.empty(); });
    with_chains +=
        any([](const Process& process) { return std::ranges::any_of(process.followers, &Follower::wakes); });
    with_influences += any([](const Process& process) { return !process.influences.empty(); });
    serial += program.serial_reason.empty() ? 0 : 1;
    for (const std::int64_t count : trace.events) events += count;
  }
};

void compare_with_oracle(const SurfaceCase& surface, Chooser& random, bool on_gpu, Variety& variety) {
  // It takes more synchronous steps for anything to cross a halo.
  const double sweep = (surface.dynamics.mode == Mode::kSynchronous ? 6 : 1) / surface.program.trial_rate;
  const Tick end = surface.dynamics.tick_at(sweep * random.between(10, 40) / 10);
  const std::array<Tick, 2> stops{surface.dynamics.tick_at(sweep * random.between(0, 9) / 10), end};
  const Trace expected = oracle_of(surface, end);
  variety.add(surface.program, expected);
  for (int variant = 0; variant < 4; ++variant) {
    const Device device = on_gpu
                              ? Device::gpu(4)
                              : Device::cpu(std::array{1, 2, 1, 2, 3, 1, 16}[(variant + variety.cases) % 7]);
    Schedule schedule =
        variant == 0 ? Schedule{} : random_schedule(random, surface.model.lattice.axes, variant == 2);
    if ((on_gpu || schedule.team > 0) && !plan_for_gpu(surface.system(), {1, 99 << 10, 1024, 1024}, schedule))
      continue;
    const int ranks = variant == 3 ? std::min(random.between(2, 4), plan_of(surface).most_ranks) : 1;
    schedule.pool = variety.cases % 4;
    test::on_ranks(ranks, [&](const Ranks& team) {
      const Device own = ranks > 1 && !on_gpu ? Device::cpu() : device;
      const std::unique_ptr<Engine> engine = start(surface, own.among(team), schedule);
      ASSERT_TRUE(trace_of(surface, *engine, stops) == expected) << "variant " << variant;
      if (!team.is_first()) return;
      variety.pooled += engine->figures().schedule.pool > 1 ? 1 : 0;
      variety.tiles_lent += engine->figures().tiles_lent;
      variety.windows_redone += engine->figures().windows_redone;
      (ranks > 1 ? variety.split_rescues : variety.rescues) += engine->figures().rescues;
    });
  }
}

Variety compare_random_cases(Mode mode, int count, bool on_gpu) {
  Variety variety;
  for (int seed = 0; variety.cases < count && !testing::Test::HasFailure(); ++seed) {
    Chooser random(seed + 100'000 * (static_cast<int>(mode) + 4 * GTEST_FLAG_GET(random_seed)));
    const std::string text = random_case_text(random, mode);
    SCOPED_TRACE(text);
    std::optional<SurfaceCase> surface;
    test::input_error([&] { surface = read_surface_case(test::case_from_text(text)); });
    if (surface && (!on_gpu || cpu_only_reason(surface->system()).empty()))
      compare_with_oracle(*surface, random, on_gpu, variety);
  }
  EXPECT_GT(variety.events, 200 * count);
  EXPECT_GT(variety.with_influences, 0);
  EXPECT_EQ(variety.pooled > 0, !on_gpu);
  EXPECT_EQ(variety.tiles_lent > 0, !on_gpu);
  EXPECT_GT(variety.windows_redone, 0) << kModeNames[static_cast<int>(mode)];
  return variety;
}

void check_asynchronous_mode(bool on_gpu) {
  const Variety variety = compare_random_cases(Mode::kAsynchronous, 100, on_gpu);
  EXPECT_GT(variety.with_followers, 5);
  EXPECT_GT(variety.with_chains, 3);
  EXPECT_GT(variety.rescues, 0);
  EXPECT_GT(variety.split_rescues, 0);
  EXPECT_EQ(variety.serial > 0, !on_gpu);
}

void check_approximate_modes(bool on_gpu) {
  EXPECT_GT(compare_random_cases(Mode::kBlock, 50, on_gpu).with_followers, 0);
  EXPECT_GT(compare_random_cases(Mode::kExtendedBlock, 50, on_gpu).with_followers, 0);
  compare_random_cases(Mode::kSynchronous, 20, on_gpu);
}

// A team of 32 for tiles that draw 24 trials in a slot: they often wait for room, and sometimes find none.
void check_full_queues(const Device& device) {
  const SurfaceCase surface = read_surface_case(test::case_from_file(kZgb, {"lattice.size=[64,64]"}), true);
  const std::array stops{surface.dynamics.tick_at(1.0)};
  const std::unique_ptr<Engine> engine = start(surface, device, {{32, 32}, {16, 16}, 4, 32, 1, 16});
  EXPECT_TRUE(trace_of(surface, *engine, stops) == oracle_of(surface, stops[0]));
  EXPECT_GT(engine->figures().rescues, 0);
}

// Forty species, each of which lands, hops, leaves and repels the next: tables too large for a GPU's own
// memory.
SurfaceCase many_species(const std::string& mode) {
  std::string text =
      "solver = 'surface'\nconditions.kT = 1\nlattice = {kind = 'triangular', size = [75, 45]}\n";
  text += fmt::format("run = {{time = 100, mode = '{}'}}\n", mode);
  for (int species = 0; species < 40; ++species) {
    text += fmt::format(
        "[[reaction]]\nequation = '* <-> S{0}*'\nrate = 0.1\nreverse_rate = 0.02\n"
        "[[reaction]]\nequation = 'S{0}* + * -> * + S{0}*'\nrate = 0.02\n"
        "[[interaction]]\nspecies = ['S{0}', 'S{1}']\nenergy = 0.1\n",
        species, (species + 1) % 40);
  }
  return read_surface_case(test::case_from_text(text));
}

void check_many_species(const Device& device) {
  for (const char* mode : {"asynchronous", "extended-block"}) {
    const SurfaceCase surface = many_species(mode);
    const std::array stops{surface.dynamics.tick_at(1)};
    const Trace expected = oracle_of(surface, stops[0]);
    EXPECT_EQ(std::ranges::max(expected.states), 40);
    EXPECT_TRUE(trace_of(surface, *start(surface, device, {{32, 32}, {}, 0, 128}), stops) == expected)
        << mode;
  }
}

// In a lattice this small, each trial meets its own images in a tile at the very same time.
void check_ties(const Device& device) {
  const SurfaceCase surface = read_surface_case(test::case_from_file(kZgb, {"lattice.size=[7,5]"}), true);
  const std::array stops{surface.dynamics.tick_at(20)};
  EXPECT_TRUE(trace_of(surface, *start(surface, device, {{8, 3}, {8, 8}, 4, 256, 1}), stops) ==
              oracle_of(surface, stops[0]));
}

void check_thin_axes(const Device& device) {
  for (const char* boundary : {"lattice.boundary=periodic", "lattice.boundary=closed"}) {
    for (const auto& [size, axis] : {std::pair{"[5,70,60]", 0}, {"[70,5,60]", 1}, {"[70,60,5]", 2}}) {
      const SurfaceCase surface = read_surface_case(test::case_from_file(
          "examples/surface/phase_separation_3d.toml", {std::string("lattice.size=") + size, boundary}));
      EXPECT_EQ(cells_per_thread(surface.system(), 1), 70 * 60 * 5) << size;
      Schedule schedule{{32, 32, 32}};
      const std::array stops{surface.dynamics.tick_at(0.2)};
      const Trace expected = oracle_of(surface, stops[0]);
      for (const int team : {0, 512}) {
        schedule.team = team;
        const std::unique_ptr<Engine> engine = start(surface, device, schedule);
        EXPECT_TRUE(trace_of(surface, *engine, stops) == expected) << size << boundary << team;
        EXPECT_EQ(engine->figures().schedule.halo[axis] == 0, surface.model.lattice.periodic[axis]);
      }
    }
  }
}

// The short patch is absent, thinner than a word, thinner than a halo, or nearly whole.
void check_cores_round_the_edge(const Device& device) {
  for (const auto& [lattice, core] : std::vector<std::pair<std::string, Cell>>{
           {"{kind='square', size=[128,96]}", {64, 32}},
           {"{kind='square', size=[131,69]}", {64, 32}},
           {"{kind='square', size=[67,138]}", {32, 64}},
           {"{kind='honeycomb', size=[93,77]}", {64, 64}},
           {"{kind='square', size=[77,77], boundary=['closed','periodic']}", {32, 32}},
           {"{kind='chain', size=4101}", {2048}},
           {"{kind='cubic', size=[37,19,21]}", {32, 16, 16}}}) {
    const SurfaceCase surface = read_surface_case(test::case_from_file(kZgb, {"lattice=" + lattice}), true);
    const std::array stops{surface.dynamics.tick_at(0.5 / surface.program.trial_rate)};
    const Schedule schedule{core, {8, 4, 4}, 3};
    EXPECT_TRUE(trace_of(surface, *start(surface, device, schedule), stops) == oracle_of(surface, stops[0]))
        << lattice;
  }
}

std::vector<std::vector<std::string>> zgb_settings() {
  return {{"lattice.size=[7,5]"},
          {"lattice.size=[257,131]", "run.time=9", "run.average_from=3", "output.pair_shells=2",
           "output.snapshot_interval=4"},
          {"lattice.size=[203,211]", "run.time=5", "run.average_from=1", "lattice.boundary=closed",
           "start.coverage={CO=0.2,O=0.3}"},
          {"lattice.size=[247,143]", "run.time=9", "run.average_from=3", "run.mode=block"},
          {"lattice.size=[245,155]", "run.time=9", "run.average_from=3", "run.mode=extended-block",
           "run.template=25"},
          {"lattice.size=[7,301]", "run.time=9", "run.average_from=3", "run.mode=extended-block",
           "run.template=49"}};
}

TEST(SurfaceEngines, RandomMechanismsFollowTheDefinition) { check_asynchronous_mode(false); }
TEST(SurfaceEngines, RandomMechanismsFollowTheApproximateModes) { check_approximate_modes(false); }
TEST(SurfaceEngines, FullQueuesLoseNothing) { check_full_queues(Device::cpu(2)); }
TEST(SurfaceEngines, RunManySpecies) { check_many_species(Device::cpu()); }
TEST(SurfaceEngines, ThinAxesTakeNoHalo) { check_thin_axes(Device::cpu()); }
TEST(SurfaceEngines, ImagesOfATrialTie) { check_ties(Device::cpu()); }
TEST(SurfaceEngines, CoresRunRoundTheEdge) { check_cores_round_the_edge(Device::cpu(2)); }

TEST(SurfaceEngines, TilesAtAPeriodicEdgeDrawNoMoreThanOthers) {
  for (int side = 257; side <= 384; ++side) {
    const SurfaceCase surface =
        read_surface_case(test::case_from_file(kZgb, {fmt::format("lattice.size=[{0},{0}]", side)}), true);
    const Tiling tiling = plan_for_threads(surface.system(), 1, {{128, 64}, {16, 16}}, {}).job.tiling;
    EXPECT_EQ(tiling.tiles(), 3 * pieces(side, 64)) << side;
    EXPECT_EQ(most_patches(tiling, surface.dynamics), 5 * 3) << side;
  }
}

// Twenty gases land at 1/20 each, so an empty site is left as soon as a taken one: after 21 trials.
TEST(SurfaceEngines, ManySlowStepsAddUpInTheChoiceOfEngine) {
  std::string text = "solver = 'surface'\nlattice = {kind = 'square', size = [200, 200]}\nrun.time = 1\n";
  for (int species = 0; species < 20; ++species)
    text += fmt::format("[[reaction]]\nequation = '* <-> S{}*'\nrate = 0.05\nreverse_rate = 1\n", species);
  EXPECT_TRUE(read_surface_case(test::case_from_text(text)).makes_trials());
}

// Left alone, ranks with 1 and 3 threads would choose cores of different widths.
TEST(SurfaceEngines, RanksThatLendTilesShareTheirTables) {
  const SurfaceCase surface =
      read_surface_case(test::case_from_file(kZgb, {"lattice.size=[2500,1501]"}), true);
  const std::array stops{surface.dynamics.tick_at(1.5 / surface.program.trial_rate)};
  const Trace expected = trace_of(surface, *start(surface, Device::cpu(), {}), stops);
  test::on_ranks(2, [&](const Ranks& ranks) {
    const Device device = Device::cpu(ranks.is_first() ? 1 : 3).among(ranks);
    const std::unique_ptr<Engine> engine = start(surface, device, {});
    const int width = engine->figures().schedule.core[0];
    EXPECT_EQ(width, ranks.agreed(width));
    EXPECT_TRUE(trace_of(surface, *engine, stops) == expected);
  });
}

// Stops lie closer than slots, and some coincide.
TEST(SurfaceEngines, AWindowSpansManyStops) {
  const SurfaceCase surface = read_surface_case(test::case_from_file(kZgb, {"lattice.size=[150,131]"}), true);
  Chooser random(1);
  std::vector<Tick> stops{0};
  while (stops.size() < 600) stops.push_back(stops.back() + random.between(0, 4) * (kTicksPerSlot / 4));
  const Schedule schedule{{64, 64}, {8, 6}};
  const std::unique_ptr<Engine> engine = start(surface, Device::cpu(2), schedule);
  const std::vector<Count> tallies = engine->advance(stops);
  EXPECT_LT(engine->figures().windows, 100);
  EXPECT_GT(engine->figures().windows_redone, 0);
  EXPECT_EQ(tallies, start(surface, Device::cpu(), {{64, 64}, {}, 0, 256})->advance(stops));
}

TEST(SurfaceEngines, AModestGpuTakesStepsOfSevenCells) {
  const SurfaceCase surface = read_surface_case(test::case_from_text(
      "solver = 'surface'\nlattice = {kind = 'square', size = [900, 900]}\nrun = {time = 1, mode = "
      "'asynchronous'}\n"
      "[[reaction]]\nequation = '* + * -> A* + A*'\nrate = 1\noffsets = [[0, 0], [7, 0]]\n"));
  EXPECT_EQ(surface.program.reads.reach(0), 7);
  EXPECT_EQ(cpu_only_reason(surface.system()), "");
}

TEST(SurfaceEngines, OneFingerprintOnAnyNumberOfThreads) {
  for (const auto& settings : zgb_settings())
    test::expect_same_bits_on_threads(read_case, test::case_from_file(kZgb, settings));
}

TEST(SurfaceEngines, ALatticeAndATimeAreTheWholeState) {
  const SurfaceCase surface = read_surface_case(test::case_from_file(kZgb, {"lattice.size=[70,61]"}), true);
  const std::array stops{surface.dynamics.tick_at(0.777), surface.dynamics.tick_at(2)};
  const std::unique_ptr<Engine> first = start(surface, Device::cpu(), {});
  first->advance(std::span(stops).first(1));
  Buffer<State> saved = first->portion().copy_as(Share(surface.model.lattice));
  const std::unique_ptr<Engine> second =
      make_engine(surface.system(), Device::cpu(2), std::move(saved), stops[0], {{32, 32}});
  second->advance(std::span(stops).last(1));
  EXPECT_EQ(without_gaps(second->portion()), oracle_of(surface, stops[1]).states);
}

using SurfaceOnGpu = test::GpuTest;

TEST_F(SurfaceOnGpu, RandomMechanismsFollowTheDefinition) { check_asynchronous_mode(true); }
TEST_F(SurfaceOnGpu, RandomMechanismsFollowTheApproximateModes) { check_approximate_modes(true); }
TEST_F(SurfaceOnGpu, FullQueuesLoseNothing) { check_full_queues(Device::gpu()); }
TEST_F(SurfaceOnGpu, RunsManySpecies) { check_many_species(Device::gpu()); }
TEST_F(SurfaceOnGpu, ThinAxesTakeNoHalo) { check_thin_axes(Device::gpu()); }
TEST_F(SurfaceOnGpu, ImagesOfATrialTie) { check_ties(Device::gpu()); }
TEST_F(SurfaceOnGpu, RunsEachCoreRoundTheEdge) { check_cores_round_the_edge(Device::gpu()); }

TEST_F(SurfaceOnGpu, HasTheFingerprintOfTheCpu) {
  for (const auto& settings : zgb_settings())
    test::expect_same_bits_on_gpu(read_case, test::case_from_file(kZgb, settings));
}

// Every kernel, on cases small enough for compute-sanitizer's racecheck.
TEST_F(SurfaceOnGpu, RunsEachKernelBriefly) {
  const std::string flat = "lattice.size=[39,26]";
  for (auto [example, settings] : std::vector<std::pair<std::string, std::vector<std::string>>>{
           {"zgb", {flat}},
           {"zgb", {flat, "lattice.kind=triangular"}},
           {"zgb", {"lattice={kind='chain', size=500}"}},
           {"zgb", {flat, "run.mode=block"}},
           {"zgb", {flat, "run.mode=extended-block"}},
           {"lattice_gas", {flat, "parameters.K=0.1"}},
           {"contact_process", {flat, "run.mode=synchronous"}},
           {"phase_separation_3d", {"lattice.size=[8,8,8]", "run.time=0.02"}}}) {
    settings.insert(settings.begin(), {"run={time=0.7, mode='asynchronous'}", "output={interval='none'}"});
    test::expect_same_bits_on_gpu(read_case,
                                  test::case_from_file("examples/surface/" + example + ".toml", settings));
  }
}

// The planner keeps boxes for large lattices.
TEST_F(SurfaceOnGpu, RunsEachKernelWithBoxesBriefly) {
  for (const auto& [example, kind] :
       {std::pair{"zgb", "square"}, {"zgb", "triangular"}, {"lattice_gas", "square"}}) {
    const SurfaceCase surface =
        read_surface_case(test::case_from_file(fmt::format("examples/surface/{}.toml", example),
                                               {fmt::format("lattice={{kind='{}', size=[39,36]}}", kind)}),
                          true);
    const std::array stops{surface.dynamics.tick_at(0.5 / surface.program.trial_rate)};
    const std::unique_ptr<Engine> engine = start(surface, Device::gpu(), {{32, 32}, {}, 0, 128, 1, 16});
    EXPECT_TRUE(trace_of(surface, *engine, stops) == oracle_of(surface, stops[0])) << example << kind;
    EXPECT_EQ(engine->figures().schedule.claim_size, 16);
  }
}

// Enough trials for a few dozen ties in time between neighbours, and more tiles than run at once.
TEST_F(SurfaceOnGpu, HasTheFingerprintOfTheCpuOnALargeLattice) {
  const SurfaceCase surface = read_surface_case(
      test::case_from_file(kZgb, {"lattice.size=[5003,4001]", "run.time=20", "run.average_from=5"}));
  EXPECT_EQ(test::solve(*make_solver(surface, Device::gpu())).fingerprint,
            test::solve(*make_solver(surface, Device::cpu(default_threads()))).fingerprint);
}

}  // namespace
}  // namespace isobit::surface
