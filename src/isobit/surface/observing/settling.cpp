#include "isobit/surface/observing/settling.hpp"

#include <algorithm>
#include <tuple>

#include "isobit/surface/observing/surveys.hpp"
#include "isobit/surface/rules/followers.hpp"
#include "isobit/surface/rules/rule_layout.hpp"

// Each instant reaction at each cell has a random turn. In a round, those that match happen if no other that
// matches and shares a site has an earlier turn. That is the order of the turns, found from nearby sites
// alone.
namespace isobit::surface {
namespace {

// With fixed turns, a circle of reactions could pass its way out for ever.
constexpr int kRoundsPerDraw = 16;

struct Candidate {
  std::uint64_t turn = 0;
  Spot spot;
};

class Settling {
 public:
  Settling(const System& system, const Portion& portion)
      : system_(system), instants_(system.program.instants), portion_(portion), sites_(portion.sites()) {}

  void run() {
    const Share& share = portion_.share();
    const LayerMoves moves = share.moves();
    std::int64_t chain = 0;
    for (std::uint64_t round = 0;; ++round) {
      // A rank does not hear what its neighbours have woken.
      if (round == 0 || share.is_split()) find_all();
      order(round / kRoundsPerDraw);
      std::int64_t done = play();
      share.ranks().sum(std::span(&done, 1));
      if (done == 0) return;
      chain += done;
      if (last_ != nullptr) require_end_of_chain(system_.model, system_.program, *last_, chain);
      moves.run(Device::cpu(), sites_.row(0) + share.own_offset(), sites_.row(0), share.layer_bytes());
    }
  }

 private:
  void find_all() {
    candidates_.clear();
    for (std::int64_t row = 0; row < sites_.layout().rows(); ++row) {
      for (int instant = 0; instant < std::ssize(instants_); ++instant) {
        for_each_match(sites_, row, 0, sites_.layout().size[0], instants_[instant].terms,
                       [&](const Cell& cell) { candidates_.push_back({0, {cell, instant}}); });
      }
    }
  }

  void order(std::uint64_t draw) {
    const Share& share = portion_.share();
    const Lattice& lattice = share.lattice();
    // The slots before these are the scattering's.
    const std::uint64_t first_slot = lattice.site_types.size() + draw * instants_.size();
    for (Candidate& candidate : candidates_) {
      const Cell cell = lattice.wrapped(candidate.spot.cell + share.origin()).value_or(Cell{});
      const PhiloxWords words =
          system_.dynamics.random.words(Purpose::kStart, first_slot + candidate.spot.instant, cell[0],
                                        static_cast<std::uint32_t>(cell[2]) * lattice.size[1] + cell[1]);
      candidate.turn = std::uint64_t{words.a} << 32 | words.b;
    }
    std::ranges::sort(candidates_, {}, [](const Candidate& one) { return std::tie(one.turn, one.spot); });
    candidates_.erase(std::ranges::unique(candidates_, {}, &Candidate::spot).begin(), candidates_.end());
  }

  // Sets the top bit of its sites, and returns whether it was the first to claim them all.
  bool claim(const Spot& spot) const {
    bool is_first = true;
    for (const Term& term : instants_[spot.instant].terms) {
      State& state = *sites_.find(term.place.moved(spot.cell));
      is_first = is_first && state < kUnknown;
      state |= kUnknown;
    }
    return is_first;
  }

  // Returns how many happened at the rank's own cells.
  std::int64_t play() {
    std::vector<Spot> winners;
    for (const Candidate& candidate : candidates_) {
      if (claim(candidate.spot)) winners.push_back(candidate.spot);
    }
    for (const Candidate& candidate : candidates_) {
      for (const Term& term : instants_[candidate.spot.instant].terms)
        *sites_.find(term.place.moved(candidate.spot.cell)) = term.before;
    }
    std::int64_t own = 0;
    for (const Spot& winner : winners) {
      last_ = &instants_[winner.instant];
      sites_.write(last_->terms, winner.cell);
      own += portion_.owns(winner.cell) ? 1 : 0;
      for_each_woken(instants_, last_->terms, winner.cell, [&](const Spot& next) {
        if (const auto cell = sites_.lattice().wrapped(next.cell))
          candidates_.push_back({0, {*cell, next.instant}});
      });
    }
    std::erase_if(candidates_, [&](const Candidate& one) {
      return !sites_.match(instants_[one.spot.instant].terms, one.spot.cell);
    });
    return own;
  }

  const System& system_;
  const std::vector<Change>& instants_;
  const Portion& portion_;
  const Sites& sites_;
  std::vector<Candidate> candidates_;
  const Change* last_ = nullptr;
};

}  // namespace

double settling_bytes(const System& system, std::span<const double> coverages) {
  const Model& model = system.model;
  double per_cell = 0;
  for (const Change& instant : system.program.instants) {
    double chance = 1;
    for (const Term& term : instant.terms) {
      if (term.before != kEmpty) chance *= coverages[model.census_index(term.place.site, term.before)];
    }
    per_cell += chance;
  }
  return (2 * sizeof(Candidate) + sizeof(Spot)) * per_cell * static_cast<double>(model.lattice.cell_count());
}

void settle(const System& system, const Portion& portion) {
  int reach = 0;
  for (const Change& instant : system.program.instants)
    reach = std::max(reach, reach_of(system.model.lattice, instant.terms));
  // A reaction that writes an own site, and a rival of that, are each up to two reaches wide.
  portion.with_margin(4 * reach, [&](const Portion& wide) {
    Settling(system, wide).run();
    if (&wide == &portion) return;
    const Share& share = portion.share();
    share.moves().run(Device::cpu(), wide.sites().row(0) + wide.share().own_offset(), portion.sites().row(0),
                      share.layer_bytes());
  });
}

}  // namespace isobit::surface
