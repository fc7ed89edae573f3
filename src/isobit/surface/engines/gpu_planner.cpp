#include <algorithm>
#include <cmath>
#include <map>

#include "isobit/surface/engines/tile_search.hpp"
#include "isobit/surface/tiles/claims.hpp"

namespace isobit::surface {
namespace {

// Larger claims are for tiles that would not fit otherwise.
constexpr int kLargestUsualClaim = 8;
constexpr int kLargestClaim = 64;

// What a size of claim means for the average trial.
struct ClaimCost {
  int size = kBoxClaimSize;
  bool is_box = false;
  /// The most that one makes, since a warp takes as long as that.
  int claims = 0;
  /// The chance that it meets an earlier one of its slot.
  double clashes = 0;
};

// In how many cells a second trial of a process would share a claim with the first.
double clashing_cells(const Process& process, int sites_per_cell, int size, bool is_box) {
  const Box box = process.box();
  if (is_box)
    return (BoxClaims::kSide + 2.0 * (box.width(0) - 1)) * (BoxClaims::kSide + 2 * (box.width(1) - 1));
  std::vector<Place> places = process.footprint();
  if (places.size() > 64) return 4 * (2.0 * box.width(0) + size) * box.width(1) * box.width(2);
  std::map<Cell, double> chances;
  for (const Place& a : places) {
    for (const Place& b : places) {
      for (int step = -size; step <= size; ++step) {
        const int gap = std::abs(step * sites_per_cell + a.site - b.site);
        if (gap >= size) continue;
        double& chance = chances[a.cell - b.cell + Cell{step, 0, 0}];
        chance = std::max(chance, 1 - 1.0 * gap / size);
      }
    }
  }
  double cells = 0;
  for (const auto& [cell, chance] : chances) cells += chance;
  return cells;
}

// From a sample of the processes, drawn by their rates.
ClaimCost claim_cost(const System& system, int size, bool is_box) {
  constexpr int kSamples = 4;
  const int per_cell = system.model.lattice.sites_per_cell();
  ClaimCost cost{size, is_box};
  double share = 0.5;
  for (const Process& process : system.program.processes) {
    const double drawn = std::floor(share += kSamples * process.rate / system.program.trial_rate);
    share -= drawn;
    if (drawn == 0) continue;
    const auto offsets = SiteClaims::offsets(process, {{per_cell, 1 << 10, 1 << 20}}, 0, lowest_bit(size));
    cost.claims = std::max(cost.claims, is_box ? 2 : rounded_up(static_cast<int>(offsets.size()), 4));
    cost.clashes += drawn / kSamples * 0.5 * clashing_cells(process, per_cell, size, is_box) /
                    system.dynamics.slots_per_sweep();
  }
  return cost;
}

// Prices options in cycles for each slot or stage. The figures are fitted to an H200.
class GpuPricer {
 public:
  GpuPricer(const TileSearch& search, const GpuShape& gpu, int largest_claim = kLargestClaim)
      : system_(search.system), schedule_(search.schedule), gpu_(gpu), architect_(system_, true) {
    if (system_.dynamics.mode != Mode::kAsynchronous) return;
    if (search.any_will_do) {
      claims_ = {{kBoxClaimSize, true}, {kLargestClaim}};
      return;
    }
    claims_.push_back(claim_cost(system_, kBoxClaimSize, true));
    for (int size = 1; size <= largest_claim; size *= 2) claims_.push_back(claim_cost(system_, size, false));
  }

  bool operator()(TileOption& option) const {
    const Tiling& tiling = option.tiling;
    const int patches = claims_.empty() ? 0 : most_patches(tiling, system_.dynamics);
    std::optional<TileOption> best;
    for (const bool holds_rules : {true, false}) {
      if (holds_rules && !architect_.can_hold_rules(tiling)) continue;
      if (claims_.empty()) keep_cheaper(best, price_stages(tiling, holds_rules));
      const bool has_boxes = holds_rules && architect_.has_boxes(tiling);
      for (const ClaimCost& claim : claims_) {
        if (is_allowed(claim, has_boxes))
          keep_cheaper(best, price_rounds(tiling, patches, holds_rules, claim));
      }
    }
    if (best) option = *best;
    return best.has_value();
  }

 private:
  static void keep_cheaper(std::optional<TileOption>& best, const std::optional<TileOption>& other) {
    if (other && (!best || other->cost < best->cost)) best = other;
  }

  bool is_allowed(const ClaimCost& claim, bool has_boxes) const {
    return (schedule_.claim_size == 0 || schedule_.claim_size == claim.size) &&
           (claim.size != kBoxClaimSize || claim.is_box == has_boxes);
  }

  std::optional<TileOption> price_rounds(const Tiling& tiling, int patches, bool holds_rules,
                                         const ClaimCost& claim) const {
    std::optional<TileOption> best;
    for (const int slots : {1, 2, 3, 4, 5, 6, 8}) {
      const Crew crew{0, schedule_.slots_per_round > 0 ? schedule_.slots_per_round : slots, claim.size,
                      holds_rules};
      const std::optional<TileOption> priced = price_claims(tiling, patches, crew, claim);
      if (!priced) break;
      keep_cheaper(best, priced);
    }
    return best;
  }

  // `work` keeps a multiprocessor busy, while `latency` overlaps with its other teams.
  std::optional<TileOption> priced(const Tiling& tiling, int patches, Crew crew, double work,
                                   double latency) const {
    constexpr int kReservedBytes = 1024;
    constexpr double kFarRules = 1.5;
    if (schedule_.team > 0) crew.team = schedule_.team;
    const std::optional<Room> room = architect_.room(tiling, patches, crew);
    if (!room) return {};
    const bool is_lean = room->claim_kind == ClaimKind::kBoxes;
    const int resident = std::min(gpu_.shared_bytes / (room->bytes + kReservedBytes),
                                  (is_lean ? gpu_.lean_threads : gpu_.threads) / crew.team);
    if (resident == 0) return {};
    const auto tiles = static_cast<double>(pieces<std::int64_t>(tiling.tiles(), gpu_.multiprocessors));
    const double cost = tiles * work + std::ceil(tiles / resident) * latency;
    return TileOption{tiling, *room, crew.team, crew.holds_rules ? cost : kFarRules * cost};
  }

  std::optional<TileOption> price_claims(const Tiling& tiling, int patches, Crew crew,
                                         const ClaimCost& claim) const {
    const int most_team = claim.is_box ? BoxClaims::kMostTeam : SiteClaims::kMostTeam;
    const int slots = crew.slots_per_round;
    const double drawn = kTrialsPerPatch * patches * slots;
    // A batch larger than the team stops a window, so that must be seven deviations away.
    const double fewest = drawn + 7 * std::sqrt(drawn);
    if (fewest > most_team && schedule_.team == 0) return {};
    const double live = tiling.tried_cells() / system_.dynamics.slots_per_sweep() * slots;
    // Those that wait hold up others in turn.
    const double held_up = (claim.is_box ? 0.9 : 0.8) * claim.clashes * slots;
    const double waiting = live * held_up / std::max(0.25, 1 - 1.5 * held_up);
    // With room for the members that finish events.
    const double needed = 1.4 * drawn + waiting + 2 * std::sqrt(drawn);
    crew.team = std::min(most_team, rounded_up(static_cast<int>(std::max(fewest, needed)), 32));
    // Trials that wait for each other set a least number of rounds, however many slots join at once.
    const double crowded = 2 * (drawn + waiting + 2 * std::sqrt(drawn)) / crew.team - 1;
    const double rounds = std::max(std::max(1.0, crowded) / slots, 2.5 * claim.clashes);
    const double work =
        (2 * drawn + (0.5 + 0.2 * claim.claims) * (live + waiting)) / slots + 0.4 * crew.team * rounds;
    return priced(tiling, patches, crew, work, (1800 + 40 * claim.claims) * rounds);
  }

  std::optional<TileOption> price_stages(const Tiling& tiling, bool holds_rules) const {
    const double trials = tiling.tried_cells() / system_.dynamics.template_cells;
    // A tile that has a multiprocessor to itself gets all its threads.
    const bool is_alone = tiling.tiles() <= gpu_.multiprocessors || tiling.bytes > 0.38 * gpu_.shared_bytes;
    const int team =
        std::clamp(rounded_up(static_cast<int>(trials), 32), 128, gpu_.threads / (is_alone ? 1 : 2));
    return priced(tiling, 0, {.team = team, .holds_rules = holds_rules}, 300 + 1.2 * trials,
                  1600 + 350 * trials / team);
  }

  const System& system_;
  const Schedule& schedule_;
  GpuShape gpu_;
  Architect architect_;
  /// None in the approximate modes.
  std::vector<ClaimCost> claims_;
};

}  // namespace

std::optional<TilePlan> plan_for_gpu(const System& system, const GpuShape& gpu, const Schedule& schedule) {
  const TileSearch search{system, schedule, {}, static_cast<double>(gpu.shared_bytes)};
  std::optional<TileOption> best = search.cheapest(GpuPricer(search, gpu, kLargestUsualClaim));
  if (!best) best = search.cheapest(GpuPricer(search, gpu));
  if (!best) return {};
  return search.plan_of(*best);
}

bool fits_any_gpu(const System& system) {
  constexpr GpuShape kModest{16, 64 << 10, 1024, 1024};
  const Schedule usual;
  const TileSearch search{system, usual, {}, kModest.shared_bytes, true};
  return search.cheapest(GpuPricer(search, kModest)).has_value();
}

}  // namespace isobit::surface
