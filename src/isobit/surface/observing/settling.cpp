#include "isobit/surface/observing/settling.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "isobit/compute/tasks.hpp"
#include "isobit/surface/observing/surveys.hpp"
#include "isobit/surface/rules/followers.hpp"

// Each instant reaction at each cell has a random turn. In a round, those that match happen if no other that
// matches and shares a site has an earlier turn. That is the order of the turns, found from nearby sites
// alone.
namespace isobit::surface {
namespace {

// With fixed turns, a circle of reactions could pass its way out for ever.
constexpr int kRoundsPerDraw = 16;
constexpr std::int64_t kBatchSize = 1 << 15;

// The instant reactions, as seen from cell 0, that can match together with one there and share a site.
std::vector<Spot> rivals_of(const std::vector<Change>& instants, int instant) {
  std::vector<Spot> rivals;
  for (const Term& own : instants[instant].terms) {
    for (int other = 0; other < std::ssize(instants); ++other) {
      for (const Term& theirs : instants[other].terms) {
        if (theirs.place.site == own.place.site && theirs.before == own.before)
          rivals.push_back({own.place.cell - theirs.place.cell, other});
      }
    }
  }
  std::erase(rivals, Spot{{}, instant});
  std::ranges::sort(rivals);
  rivals.erase(std::ranges::unique(rivals).begin(), rivals.end());
  return rivals;
}

class Settling {
 public:
  Settling(const System& system, const Portion& portion, const Device& host)
      : system_(system),
        instants_(system.program.instants),
        portion_(portion),
        sites_(portion.sites()),
        host_(host) {
    for (int instant = 0; instant < std::ssize(instants_); ++instant)
      rivals_.push_back(rivals_of(instants_, instant));
  }

  void run() {
    const Share& share = portion_.share();
    const LayerMoves moves = share.moves();
    std::int64_t chain = 0;
    for (std::uint64_t round = 0;; ++round) {
      // A rank does not hear what its neighbours have woken.
      if (round == 0 || share.is_split()) find_all();
      // The slots before these are the scattering's.
      first_slot_ = share.lattice().site_types.size() + round / kRoundsPerDraw * instants_.size();
      for_each_batch(&Settling::pick_winners);
      for_each_batch(&Settling::play);
      std::int64_t done = count_own_winners();
      share.ranks().sum(std::span(&done, 1));
      if (done == 0) return;
      chain += done;
      if (last_ != nullptr) require_end_of_chain(system_.model, system_.program, *last_, chain);
      if (!share.is_split()) find_next();
      moves.run(Device::cpu(), sites_.row(0) + share.own_offset(), sites_.row(0), share.layer_bytes());
    }
  }

 private:
  /// Some of the reactions that match, near each other, for one thread.
  struct Batch {
    std::vector<Spot> spots;
    /// So many at the front happen in this round, and so many of those at the rank's own cells.
    std::size_t winners = 0;
    std::int64_t own_winners = 0;
    std::vector<Spot> woken;
  };

  void for_each_batch(void (Settling::*step)(Batch&) const) {
    for_each_task(host_, std::ssize(batches_),
                  [&](std::int64_t index, int /*worker*/) { (this->*step)(batches_[index]); });
  }

  void find_all() {
    const std::int64_t width = sites_.layout().size[0];
    const std::int64_t cells = sites_.layout().rows() * width;
    batches_.resize(pieces(cells, kBatchSize));
    for_each_task(host_, std::ssize(batches_), [&](std::int64_t index, int /*worker*/) {
      std::vector<Spot>& spots = batches_[index].spots;
      spots.clear();
      const std::int64_t end = std::min(cells, (index + 1) * kBatchSize);
      for (std::int64_t at = index * kBatchSize; at < end; at += width - at % width) {
        const auto count = static_cast<int>(std::min(end - at, width - at % width));
        for (int instant = 0; instant < std::ssize(instants_); ++instant) {
          for_each_match(sites_, at / width, static_cast<int>(at % width), count, instants_[instant].terms,
                         [&](const Cell& cell) { spots.push_back({cell, instant}); });
        }
      }
    });
  }

  bool matches(const Spot& spot) const { return sites_.match(instants_[spot.instant].terms, spot.cell); }

  std::pair<std::uint64_t, Spot> turn_of(const Spot& spot) const {
    const Share& share = portion_.share();
    const Lattice& lattice = share.lattice();
    const Cell cell = lattice.wrapped(spot.cell + share.origin()).value_or(Cell{});
    const PhiloxWords words =
        system_.dynamics.random.words(Purpose::kStart, first_slot_ + spot.instant, cell[0],
                                      static_cast<std::uint32_t>(cell[2]) * lattice.size[1] + cell[1]);
    return {std::uint64_t{words.a} << 32 | words.b, {cell, spot.instant}};
  }

  bool comes_first(const Spot& spot) const {
    const auto turn = turn_of(spot);
    return std::ranges::none_of(rivals_[spot.instant], [&](const Spot& near) {
      const Spot rival{spot.cell + near.cell, near.instant};
      return matches(rival) && turn_of(rival) < turn;
    });
  }

  void pick_winners(Batch& batch) const {
    const auto losers =
        std::ranges::partition(batch.spots, [&](const Spot& spot) { return comes_first(spot); });
    batch.winners = batch.spots.size() - losers.size();
  }

  void play(Batch& batch) const {
    batch.own_winners = 0;
    for (const Spot& winner : std::span(batch.spots).first(batch.winners)) {
      sites_.write(instants_[winner.instant].terms, winner.cell);
      batch.own_winners += portion_.owns(winner.cell) ? 1 : 0;
    }
  }

  std::int64_t count_own_winners() {
    std::int64_t own = 0;
    for (const Batch& batch : batches_) {
      own += batch.own_winners;
      if (batch.winners > 0) last_ = &instants_[batch.spots[0].instant];
    }
    return own;
  }

  // What is woken did not match before, so it is in no batch.
  void look_again(Batch& batch) const {
    batch.woken.clear();
    for (const Spot& winner : std::span(batch.spots).first(batch.winners)) {
      for_each_woken(instants_, instants_[winner.instant].terms, winner.cell, [&](const Spot& next) {
        if (matches(next))
          batch.woken.push_back({sites_.lattice().wrapped(next.cell).value_or(Cell{}), next.instant});
      });
    }
    std::erase_if(batch.spots, [&](const Spot& spot) { return !matches(spot); });
  }

  void find_next() {
    for_each_batch(&Settling::look_again);
    std::vector<Spot> woken;
    for (const Batch& batch : batches_) woken.insert(woken.end(), batch.woken.begin(), batch.woken.end());
    std::erase_if(batches_, [](const Batch& batch) { return batch.spots.empty(); });
    std::ranges::sort(woken, {}, [](const Spot& spot) {
      return std::tie(spot.cell[2], spot.cell[1], spot.cell[0], spot.instant);
    });
    woken.erase(std::ranges::unique(woken).begin(), woken.end());
    for (const Spot& spot : woken) {
      if (batches_.empty() || std::ssize(batches_.back().spots) >= kBatchSize) batches_.emplace_back();
      batches_.back().spots.push_back(spot);
    }
  }

  const System& system_;
  const std::vector<Change>& instants_;
  const Portion& portion_;
  const Sites& sites_;
  const Device& host_;
  /// By instant reaction.
  std::vector<std::vector<Spot>> rivals_;
  std::vector<Batch> batches_;
  std::uint64_t first_slot_ = 0;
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
  return 3 * sizeof(Spot) * per_cell * static_cast<double>(model.lattice.cell_count());
}

void settle(const System& system, const Portion& portion, const Device& host) {
  int reach = 0;
  for (const Change& instant : system.program.instants)
    reach = std::max(reach, reach_of(system.model.lattice, instant.terms));
  // A reaction that writes an own site, and a rival of that, are each up to two reaches wide.
  portion.with_margin(4 * reach, [&](const Portion& wide) {
    Settling(system, wide, host).run();
    if (&wide == &portion) return;
    const Share& share = portion.share();
    share.moves().run(Device::cpu(), wide.sites().row(0) + wide.share().own_offset(), portion.sites().row(0),
                      share.layer_bytes());
  });
}

}  // namespace isobit::surface
