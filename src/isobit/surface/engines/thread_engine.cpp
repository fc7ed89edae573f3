#include <utility>

#include "isobit/compute/tasks.hpp"
#include "isobit/surface/engines/engine_kinds.hpp"
#include "isobit/surface/engines/pool.hpp"
#include "isobit/surface/engines/slabs.hpp"
#include "isobit/surface/tiles/block_stages.hpp"
#include "isobit/surface/tiles/claim_rounds.hpp"
#include "isobit/surface/tiles/sorted_trials.hpp"
#include "isobit/surface/tiles/synchronous_steps.hpp"

namespace isobit::surface {
namespace {

// The asynchronous mode on a tile, for a team of one.
template <int kShape>
struct TrialsInTurn {
  using Member = Worker;

  SortedTrials& trials;

  const State* operator()(HostTeam<Worker>& team, const TileWork& shared) const {
    // Copies, since a store to a site could otherwise be a store to any of them.
    const TileJob job = shared.job;
    const TileWork work{job, shared.tile, shared.window, shared.rules, shared.memory};
    Worker worker;
    worker.trials = trials.for_each(shared, true, [&](const SortedTrials::Entry& trial) {
      const SortedTrials::WatchedSites around = trials.around(work, trial.offset);
      if (work.rules.may_fit(around, trial.process))
        work.finish<kShape>(around, trial.process, trial.dice, trial.slot, trial.in_core, worker);
    });
    team.first() = worker;
    return work.sites();
  }
};

struct alignas(64) Workshop {
  Buffer<std::byte> memory;
  SortedTrials trials;
  std::vector<Count> totals;
};

class ThreadEngine : public Engine {
 public:
  ThreadEngine(const System& system, const Device& device, Buffer<State> states, Tick now,
               const Schedule& schedule)
      : system_(system),
        device_(device),
        pool_(Pool::choose(system, device.threads(), schedule)),
        plan_(pool_.plan(system, schedule)),
        pilot_(plan_.pilot(now)),
        margin_(system, plan_.job.tiling.halo, pool_.slab()),
        workshops_(device.threads()) {
    hold(Share(system.model.lattice, system.ranks), std::move(states));
  }

  std::vector<Count> advance(std::span<const Tick> stops) override {
    const int size = tally::size(plan_.job.counters);
    std::vector<Count> tallies(stops.size() * size);
    pilot_.begin(stops.data(), static_cast<int>(stops.size()));
    while (pilot_.is_running()) {
      if (judge_window(system_.ranks, run_window(), stops, pilot_, tallies)) {
        pool_.hand_back(plan_.job.tiling, lattices_[pilot_.current].data());
        margin_.exchange(lattices_[pilot_.current]);
      }
      if (pilot_.stuck) widen();
    }
    sum_over_ranks(system_.ranks, size, tallies);
    return tallies;
  }

  Portion portion() override { return {margin_.share(), lattices_[pilot_.current].data()}; }
  EngineFigures figures() const override {
    EngineFigures figures = plan_.figures(pilot_, rescues_);
    figures.schedule.pool = pool_.size();
    // It takes the others' slabs, and the cores in its own that they have worked on.
    const std::int64_t own = Portion(margin_.share(), nullptr).site_count();
    figures.halo_bytes += (pool_.size() - 1) * (own + own / pool_.size());
    return figures;
  }

 private:
  void hold(const Share& from, Buffer<State> states) {
    Buffer<State>& spare = lattices_[pilot_.current ^ 1];
    spare = {};
    lattices_[pilot_.current] = margin_.adopt(from, std::move(states));
    spare = Buffer<State>(device_, margin_.share().layout().bytes());
  }

  void widen() {
    plan_ = pool_.plan(system_, plan_.widened());
    const Margin narrow = std::exchange(margin_, Margin(system_, plan_.job.tiling.halo, pool_.slab()));
    hold(narrow.share(), std::move(lattices_[pilot_.current]));
    pilot_.stuck = false;
    ++rescues_;
  }

  std::vector<Count> run_window() {
    std::vector<Count> totals(tally::size(plan_.job.counters));
    for (Workshop& workshop : workshops_) workshop.totals = totals;
    for_each_task(device_, pool_.tiles(plan_.job.tiling), [&](std::int64_t task, int worker) {
      const std::int64_t tile = pool_.tile(task);
      Workshop& workshop = workshops_[worker];
      if (workshop.totals[tally::kFailed] != 0) return;
      if (std::ssize(workshop.memory) < plan_.job.room.bytes)
        workshop.memory = {Device::cpu(), std::size_t(plan_.job.room.bytes)};
      if (system_.dynamics.mode == Mode::kSynchronous) return run(SynchronousSteps{}, tile, workshop);
      if (system_.dynamics.mode == Mode::kAsynchronous && plan_.team > 1) {
        if (plan_.is_compact()) return run(ClaimRounds<2, kAnyShape>{}, tile, workshop);
        return run(ClaimRounds<3, kAnyShape>{}, tile, workshop);
      }
      with_shape(plan_.job.rules.shape, [&](auto shape) {
        if (system_.dynamics.has_blocks()) return run(BlockStages<shape>{}, tile, workshop);
        run(TrialsInTurn<shape>{workshop.trials}, tile, workshop);
      });
    });
    for (const Workshop& workshop : workshops_)
      tally::merge(totals.data(), workshop.totals.data(), static_cast<int>(totals.size()));
    return totals;
  }

  template <class Advance>
  __attribute__((noinline)) void run(const Advance& advance, std::int64_t tile, Workshop& workshop) {
    HostTeam<typename Advance::Member> team(plan_.team);
    const TileJob job = plan_.job;
    const TileWork work{job, job.tiling.tile(static_cast<int>(tile)), pilot_.window, plan_.tables.rules(),
                        workshop.memory.data()};
    run_tile<3>(team, work, lattices_[pilot_.current].data(), lattices_[pilot_.current ^ 1].data(),
                workshop.totals.data(), advance);
  }

  System system_;
  Device device_;
  Pool pool_;
  TilePlan plan_;
  Pilot pilot_;
  Margin margin_;
  std::array<Buffer<State>, 2> lattices_;
  std::vector<Workshop> workshops_;
  std::int64_t rescues_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_thread_engine(const System& system, const Device& device, Buffer<State> states,
                                           Tick now, const Schedule& schedule) {
  return std::make_unique<ThreadEngine>(system, device, std::move(states), now, schedule);
}

}  // namespace isobit::surface
