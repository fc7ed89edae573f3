#include <utility>

#include "isobit/compute/lending.hpp"
#include "isobit/surface/engines/engine_kinds.hpp"
#include "isobit/surface/engines/pool.hpp"
#include "isobit/surface/engines/tiled_engine.hpp"
#include "isobit/surface/tiles/block_stages.hpp"
#include "isobit/surface/tiles/claim_rounds.hpp"
#include "isobit/surface/tiles/run_tile.hpp"
#include "isobit/surface/tiles/synchronous_steps.hpp"
#include "isobit/surface/tiles/tile_parcel.hpp"
#include "isobit/surface/tiles/trials_in_turn.hpp"

namespace isobit::surface {
namespace {

struct alignas(64) Workshop {
  Buffer<std::byte> memory;
  TrialsInTurn trials;
  std::vector<Count> totals;
};

/// The lattice before a window and after it.
struct Sides {
  const State* from;
  State* to;
};

class ThreadEngine : public TiledEngine {
 public:
  ThreadEngine(const System& system, const Device& device, Buffer<State> states, Tick now,
               const Schedule& schedule, Pool pool)
      : TiledEngine(system, device, pool.plan(system, schedule), now, pool.slab()),
        pool_(std::move(pool)),
        workshops_(device.threads()) {
    constexpr int kMostLegs = 64;
    if (system.dynamics.mode == Mode::kAsynchronous && plan_.team == 1) pilot_.most_legs = kMostLegs;
    hold(Share(system.model.lattice, system.ranks), std::move(states));
  }

  Portion portion() override { return {margin_.share(), present().data()}; }
  EngineFigures figures() const override {
    EngineFigures figures = TiledEngine::figures();
    figures.schedule.pool = pool_.size();
    figures.tiles_lent = tiles_lent_;
    // It takes the others' slabs, and the cores in its own that they have worked on.
    const std::int64_t own = Portion(margin_.share(), nullptr).site_count();
    figures.halo_bytes += (pool_.size() - 1) * (own + own / pool_.size());
    return figures;
  }

 private:
  void hold(const Share& from, Buffer<State> states) {
    spare() = {};
    present() = margin_.adopt(from, std::move(states));
    spare() = Buffer<State>(device_, margin_.share().layout().bytes());
    parcel_bytes_ = pool_.lends(plan_) ? system_.ranks.largest(TileParcel::bytes(plan_.job)) : 0;
  }

  void run_windows(std::span<const Tick> stops, std::span<Count> tallies) override {
    if (!judge_window(run_window(stops), stops, tallies)) return;
    pool_.hand_back(plan_.job.tiling, present().data());
    margin_.exchange(present());
  }

  void rescue(std::span<const Tick> /*stops*/, std::span<Count> /*tallies*/) override {
    plan_ = pool_.plan(system_, plan_.widened());
    const Margin narrow = std::exchange(margin_, Margin(system_, plan_.job.tiling.halo, pool_.slab()));
    hold(narrow.share(), std::move(present()));
  }

  // Returns a tally for each leg.
  std::vector<Count> run_window(std::span<const Tick> stops) {
    const Window& window = pilot_.window;
    legs_.clear();
    for (int stop = pilot_.stop; legs_.empty() || legs_.back() < window.end; ++stop)
      legs_.push_back(static_cast<std::uint32_t>(std::min(stops[stop], window.end_tick()) -
                                                 (window.first_slot << kTimeBits)));
    const int size = tally_size();
    std::vector<Count> totals(legs_.size() * size);
    for (Workshop& workshop : workshops_) workshop.totals = totals;
    run_tiles();
    for (const Workshop& workshop : workshops_) {
      for (std::size_t first = 0; first < totals.size(); first += size)
        tally::merge(&totals[first], &workshop.totals[first], size);
    }
    return totals;
  }

  void run_tiles() {
    const TileJob& job = plan_.job;
    const auto tile = [&](std::int64_t task) { return job.tiling.tile(static_cast<int>(pool_.tile(task))); };
    const Sides own{present().data(), spare().data()};
    const auto run = [&](std::int64_t task, int worker) {
      run_tile_in(workshops_[worker], job, tile(task), own);
    };
    const auto pack = [&](std::int64_t task, std::span<std::byte> parcel) {
      TileParcel::pack(job, tile(task), own.from, parcel);
    };
    const auto unpack = [&](std::int64_t task, std::span<const std::byte> parcel) {
      TileParcel::unpack(job, tile(task), parcel, own.to);
    };
    // Tallies are summed over the ranks, so those of a borrowed tile stay here.
    const auto run_parcel = [&](std::span<std::byte> bytes, int worker) {
      const TileParcel parcel = TileParcel::open(bytes);
      run_tile_in(workshops_[worker], parcel.job, parcel.tile, {parcel.lattice, parcel.lattice});
    };
    tiles_lent_ +=
        run_with_lending(device_, {pool_.tiles(job.tiling), parcel_bytes_, run, pack, unpack, run_parcel});
  }

  void run_tile_in(Workshop& workshop, const TileJob& job, const Tile& tile, const Sides& sides) {
    Count* totals = workshop.totals.data();
    if (totals[tally::kFailed] != 0) return;
    if (std::ssize(workshop.memory) < job.room.bytes)
      workshop.memory = {Device::cpu(), std::size_t(job.room.bytes)};
    const TileWork work{job, tile, pilot_.window, plan_.tables.bytes.data(), workshop.memory.data()};
    const ClaimKind claims = job.room.claim_kind;
    if (claims == ClaimKind::kBoxes) return play<ClaimRounds<BoxClaims, kAnyShape>>(work, sides, totals);
    if (claims == ClaimKind::kSites) return play<ClaimRounds<SiteClaims, kAnyShape>>(work, sides, totals);
    if (system_.dynamics.mode == Mode::kSynchronous) return play<SynchronousSteps>(work, sides, totals);
    if (system_.dynamics.has_blocks())
      return with_shape(job.rules.shape, [&](auto shape) { play<BlockStages<shape>>(work, sides, totals); });

    HostTeam<Worker> team(1);
    load_tile<3>(team, work, sides.from);
    const bool decided = workshop.trials.run(work, legs_, totals);
    team.copy(CoreStore<3>{job.tiling, tile, work.sites(), sides.to});
    totals[tally::kFailed] += decided && !team.first().saw_unknown ? 0 : 1;
  }

  template <class Advance>
  __attribute__((noinline)) void play(const TileWork& shared, const Sides& sides, Count* totals) {
    HostTeam<typename Advance::Member> team(plan_.team);
    // Copies, since a store to a site could otherwise be a store to any of them.
    const TileJob job = shared.job;
    const TileWork work{job, shared.tile, shared.window, shared.tables, shared.memory};
    run_tile(team, work, sides.from, sides.to, totals, Advance{});
  }

  Pool pool_;
  std::vector<Workshop> workshops_;
  /// The ticks of the window at which it reaches a stop or ends.
  std::vector<std::uint32_t> legs_;
  /// 0 where ranks lend no tiles.
  std::size_t parcel_bytes_ = 0;
  std::int64_t tiles_lent_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_thread_engine(const System& system, const Device& device, Buffer<State> states,
                                           Tick now, const Schedule& schedule) {
  return std::make_unique<ThreadEngine>(system, device, std::move(states), now, schedule,
                                        Pool::choose(system, device.threads(), schedule));
}

}  // namespace isobit::surface
