#include "isobit/surface/engines/planner.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "isobit/surface/engines/room.hpp"
#include "isobit/surface/tiles/claim_queue.hpp"

namespace isobit::surface {
namespace {

constexpr double kLargestTile = 9e8;

struct Option {
  Tiling tiling;
  Room room;
  int team = 1;
  double cost = 0;
};

int rounded_up(int count, int step) { return pieces(count, step) * step; }

double cells_of(const Tiling& tiling) { return 1.0 * tiling.extent(0) * tiling.extent(1) * tiling.extent(2); }

int usual_reaches(const System& system) { return system.model.lattice.axes == 3 ? 4 : 8; }

Cell halo_for(const System& system, const Schedule& schedule, int reaches) {
  Cell halo{};
  for (int axis = 0; axis < system.model.lattice.axes; ++axis) {
    const int reach = system.program.reads.reach(axis);
    const int usual = reach == 0 ? 0 : rounded_up(std::max(reaches * reach, 2 * reaches), 4);
    halo[axis] = schedule.halo[axis] > 0 ? std::max(schedule.halo[axis], reach) : usual;
  }
  halo[0] = rounded_up(halo[0], kWordBytes);
  return halo;
}

// Enough for a core that is not dwarfed by its halo.
double roomy_tile_bytes(const System& system, const Cell& halo) {
  double bytes = system.model.lattice.sites_per_cell();
  for (int axis = 0; axis < 3; ++axis)
    bytes *= 4.0 * halo[axis] + 2 * std::max(1 << system.dynamics.patch_bits[axis],
                                             axis < system.model.lattice.axes ? kWordBytes : 0);
  return bytes;
}

// Cores of whole patches, in steps that grow with the size.
std::vector<int> core_sizes(const System& system, const Share& share, const Schedule& schedule, int axis,
                            int most) {
  const int unit = axis == 0 ? kWordBytes : 1;
  if (schedule.core[axis] > 0) return {rounded_up(schedule.core[axis], unit)};
  const int size = uncut(share).own[axis];
  const int grain = std::max(1 << system.dynamics.patch_bits[axis], kWordBytes);
  std::vector<int> sizes;
  for (int core = grain; core < std::min(size, most); core += rounded_up(core / 40 + 1, grain))
    sizes.push_back(core);
  if (size <= most) sizes.push_back(rounded_up(size, unit));
  return sizes;
}

// Tries cores of up to `most_bytes` with their halo. `price` completes an option, or turns it down.
std::optional<Option> cheapest(const System& system, const Schedule& schedule, const Cell& halo,
                               const Slab& pooled, double most_bytes,
                               const std::function<bool(Option&)>& price) {
  const Lattice& lattice = system.model.lattice;
  const Share share(lattice, system.ranks, halo, pooled);
  const int longest =
      lattice.axes == 3 ? 256 : (uncut(share).own[1] < 64 || lattice.size[0] < 64 ? 1 << 18 : 2048);
  std::optional<Option> best;
  const std::vector<int> widths = core_sizes(system, share, schedule, 0, longest);
  const std::vector<int> heights = core_sizes(system, share, schedule, 1, longest);
  for (const int depth : core_sizes(system, share, schedule, 2, longest)) {
    for (const int height : heights) {
      for (const int width : widths) {
        const double cells = (width + 2.0 * halo[0]) * (height + 2 * halo[1]) * (depth + 2 * halo[2]);
        if (cells * lattice.sites_per_cell() > most_bytes && schedule.core[0] == 0) break;
        Option option{make_tiling(share, system.program, system.dynamics, {width, height, depth}, halo)};
        if (price(option) && (!best || option.cost < best->cost)) best = option;
      }
    }
  }
  return best;
}

TilePlan plan_of(const System& system, const Option& option, const Schedule& schedule) {
  RuleTables tables(system.program, system.model.species_count(), option.tiling.strides);
  const TileJob job{system.dynamics, option.tiling, tables.index, option.room,
                    static_cast<int>(system.program.counters.size())};
  const double sweeps = system.model.lattice.axes == 3 ? 0.1 : 0.3;
  const int usual = std::max(2, static_cast<int>(sweeps * system.dynamics.slots_per_sweep()));
  return {job, std::move(tables), option.team,
          std::min(schedule.window_slots > 0 ? schedule.window_slots : usual, kMostWindowSlots)};
}

// Prices options for a GPU, in cycles for each slot or stage. The figures are fitted to an H200.
class GpuPricer {
 public:
  GpuPricer(const System& system, const GpuShape& gpu, const Schedule& schedule)
      : system_(system),
        gpu_(gpu),
        schedule_(schedule),
        claim_bits_(claim_bits_for(system)),
        table_bytes_(compact_table_bytes(system)) {
    for (const Process& process : system.program.processes) {
      const Box box = process.box();
      double cells = process.rate / system.program.trial_rate;
      for (int axis = 0; axis < 3; ++axis) cells *= (1 << claim_bits_[axis]) + 2 * (box.width(axis) - 1);
      clashes_per_slot_ += 0.5 * cells / system.dynamics.slots_per_sweep();
    }
  }

  bool operator()(Option& option) const {
    const bool claims = system_.dynamics.mode == Mode::kAsynchronous;
    const double trials = claims ? kTrialsPerPatch * most_patches(option.tiling, system_.dynamics)
                                 : cells_of(option.tiling) / system_.dynamics.template_cells;
    std::optional<Option> best;
    for (int slots : {1, 2, 3, 4, 6, 8}) {
      if (schedule_.slots_per_round > 0) slots = schedule_.slots_per_round;
      const std::optional<Option> priced =
          claims ? price_claims(option, trials, slots) : price_stages(option, trials);
      if (priced && (!best || priced->cost < best->cost)) best = priced;
      if (!priced || !claims) break;
    }
    if (best) option = *best;
    return best.has_value();
  }

 private:
  // `work` keeps a multiprocessor busy, while `latency` overlaps with its other teams.
  std::optional<Option> priced(Option option, int slots, double work, double latency) const {
    constexpr int kReservedBytes = 1024;
    if (schedule_.team > 0) option.team = schedule_.team;
    const std::optional<Room> room =
        lay_out_room(system_, option.tiling, option.team, slots, claim_bits_, table_bytes_);
    if (!room) return {};
    option.room = *room;
    const int resident =
        std::min(gpu_.shared_bytes / (room->bytes + kReservedBytes), gpu_.threads / option.team);
    if (resident == 0) return {};
    const auto tiles = static_cast<double>(pieces<std::int64_t>(option.tiling.tiles(), gpu_.multiprocessors));
    option.cost = tiles * work + std::ceil(tiles / resident) * latency;
    return option;
  }

  std::optional<Option> price_claims(Option option, double trials_per_slot, int slots) const {
    const int most_team = table_bytes_ > 0 ? ClaimQueue<2>::kMostTeam : ClaimQueue<3>::kMostTeam;
    const double trials = trials_per_slot * slots;
    // A batch larger than the team stops a window, so that must be seven deviations away.
    const double fewest = trials + 7 * std::sqrt(trials);
    if (fewest > most_team && schedule_.team == 0) return {};
    const double waiting = trials * 1.3 * clashes_per_slot_ * slots;
    const double needed = trials + std::max(waiting, 0.4 * trials) + 16 + 2 * std::sqrt(trials);
    const double wanted = std::max(fewest, needed + trials / kTrialsPerPatch);
    option.team = std::min(most_team, rounded_up(static_cast<int>(wanted), 32));
    // Trials that wait for each other set a least number of rounds, however many slots join at once.
    const double chained = std::min(1.0, 4 * clashes_per_slot_);
    const double rounds = std::max(1.0, 2 * (trials + waiting + 2 * std::sqrt(trials)) / option.team - 1) *
                          (chained + (1 - chained) / slots);
    return priced(option, slots, (3 * trials + 3 * waiting) / slots + 0.6 * option.team * rounds,
                  2400 * rounds);
  }

  std::optional<Option> price_stages(Option option, double trials) const {
    option.team = std::clamp(rounded_up(static_cast<int>(trials / 4), 32), 128, 640);
    return priced(option, 1, 1.4 * trials, 1600 + 350 * trials / option.team);
  }

  const System& system_;
  const GpuShape& gpu_;
  const Schedule& schedule_;
  Cell claim_bits_;
  int table_bytes_ = 0;
  /// The chance that a trial meets an earlier one of its slot.
  double clashes_per_slot_ = 0;
};

}  // namespace

EngineFigures TilePlan::figures(const Pilot& pilot, std::int64_t rescues) const {
  const Tiling& tiling = job.tiling;
  const std::int64_t own_sites =
      std::int64_t{tiling.own[0]} * tiling.own[1] * tiling.own[2] * tiling.strides[0];
  return {{job.tiling.core, job.tiling.halo, static_cast<int>(pilot.span), team, job.room.slots_per_round},
          job.tiling.tiles(),
          pilot.windows,
          pilot.redone,
          rescues,
          tiling.layout.rows() * tiling.layout.row_sites() - own_sites};
}

Schedule TilePlan::widened() const {
  Schedule wider;
  for (int axis = 0; axis < 3; ++axis)
    wider.halo[axis] = job.tiling.halo[axis] + pieces(job.tiling.halo[axis], 2);
  return wider;
}

double TilePlan::cells_per_thread(int threads) const {
  return static_cast<double>(pieces<std::int64_t>(job.tiling.tiles(), threads)) * cells_of(job.tiling);
}

Cell usual_halo(const System& system) { return halo_for(system, {}, usual_reaches(system)); }

bool has_room_for_tiles(const System& system) {
  // Halos may yet have to grow.
  return roomy_tile_bytes(system, halo_for(system, {}, 16)) < kLargestTile;
}

TilePlan plan_for_threads(const System& system, int threads, const Schedule& schedule, const Slab& pooled) {
  constexpr double kCacheBytes = 512 << 10;
  const int team = std::max(schedule.team, 1);
  const int table_bytes = team > 1 ? compact_table_bytes(system) : 0;
  const Cell claim_bits = claim_bits_for(system);
  const Cell halo = halo_for(system, schedule, usual_reaches(system));
  const auto best =
      roomy_tile_bytes(system, halo) > kLargestTile
          ? std::nullopt
          : cheapest(system, schedule, halo, pooled,
                     std::max(8 * kCacheBytes, roomy_tile_bytes(system, halo)), [&](Option& option) {
                       const auto room =
                           lay_out_room(system, option.tiling, team, std::max(schedule.slots_per_round, 1),
                                        claim_bits, table_bytes);
                       if (!room) return false;
                       const double misses = 1 + 0.1 * std::max(0.0, room->bytes / kCacheBytes - 1);
                       const auto turns =
                           static_cast<double>(pieces<std::int64_t>(option.tiling.tiles(), threads));
                       option = {option.tiling, *room, team,
                                 turns * (cells_of(option.tiling) * misses + 1000)};
                       return true;
                     });
  if (!best) throw RunError("no tile is wide enough for the steps of this mechanism");
  return plan_of(system, *best, schedule);
}

std::optional<TilePlan> plan_for_gpu(const System& system, const GpuShape& gpu, const Schedule& schedule) {
  const Cell halo = halo_for(system, schedule, usual_reaches(system));
  const auto best = cheapest(system, schedule, halo, {}, gpu.shared_bytes, GpuPricer(system, gpu, schedule));
  if (!best) return {};
  return plan_of(system, *best, schedule);
}

}  // namespace isobit::surface
