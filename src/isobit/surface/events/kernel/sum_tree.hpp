#pragma once

#include <utility>

#include "isobit/surface/events/kernel/choice.hpp"
#include "isobit/surface/events/kernel/fields.hpp"
#include "isobit/surface/events/kernel/team.hpp"

namespace isobit::surface::events {

/// Chooses events of any mechanism from a tree of fixed shape, with a leaf for each group at each cell. Its
/// nodes are recomputed, never adjusted, so they depend on the lattice alone. An event's work is done in
/// stages, each a list of like jobs: a team can share those, and a lone thread has few jumps to guess.
class SumTree {
 public:
  using Code = Fields::Code;
  static constexpr bool kFollowsRamps = true;

  ISOBIT_INLINE SumTree(const Task& task, std::byte* busy, Tier tier)
      : tier_(task.tables().tiers[tier]),
        raters_(task.raters()),
        fields_(task, busy),
        heat_(task.head().heat),
        roots_(tier_.roots.in(task.mechanism)),
        neighbours_(task.tables().neighbours.in(task.mechanism)),
        felt_(tier == kTimed ? task.tables().felt.in(task.mechanism) : nullptr),
        feelers_(task.tables().feelers.in(task.mechanism)),
        kinetics_(task.tables().kinetics.in(task.memory)),
        factors_(task.tables().factors.in(task.memory)),
        fixed_sums_(task.tables().outcome_rates.in(task.memory)),
        sums_(tier_.sums.in(busy)),
        fits_(tier_.fits.in(busy)),
        leaf_jobs_(tier_.leaf_jobs.in(busy)),
        old_sums_(tier_.old_sums.in(busy)),
        paths_(task.tables().paths.in(busy)),
        twin_jobs_(task.tables().twin_jobs.in(busy)),
        twin_rates_(task.tables().twin_rates.in(busy)),
        cells_(task.tables().cells),
        groups_(tier_.groups),
        levels_(tier_.levels),
        top_(tier_.level_start[levels_]) {}

  template <class Team>
  ISOBIT_INLINE void rebuild(Team& team, const Surface<Code>& surface, Stale stale) {
    if (stale == Stale::kLattice) {
      if (is_timed()) fields_.rebuild(team, raters_, surface);
      each(team, cells_ * groups_, [&](Index leaf) {
        fits_[leaf] = raters_.fit(roots_[leaf % groups_], surface.around(leaf / groups_));
      });
    }
    each(team, cells_ * groups_, [&](Index leaf) {
      const Twins twins = raters_.twins(fits_[leaf]);
      double sum = fixed_sums_[twins.total];
      for (Index twin = 0; twin < twins.varying; ++twin)
        sum += rate(team, fits_[leaf] + twin, surface.around(leaf / groups_));
      sums_[leaf] = sum;
    });
    for (Index level = 1; level <= levels_; ++level) {
      const Level at = level_at(level);
      each(team, static_cast<Index>(at.nodes - at.children) / kFan, [&](Index node) { at.add_up(node); });
    }
  }

  /// The total rate.
  template <class Team>
  ISOBIT_INLINE double weigh(Team& /*team*/) const {
    return sums_[top_];
  }

  template <class Team>
  ISOBIT_INLINE Choice pick(Team& team, const Surface<Code>& surface, double target, const Dice& /*dice*/) {
    Index leaf = 0;
    ISOBIT_SHORT_LOOP
    for (Index level = levels_; level > 0; --level) {
      const double* children = sums_ + tier_.level_start[level - 1] + leaf * kFan;
      leaf = leaf * kFan + choose(kFan, target, [&](int index) { return children[index]; });
    }
    const Index cell = leaf / groups_;
    const Index fit = fits_[leaf];
    const Twins twins = raters_.twins(fit);
    const Index first = fit - 1;
    if (twins.count == 1) return {cell, first};
    if (twins.varying == 0)
      return {cell, first + choose_by_sums(twins.count, target, fixed_sums_ + twins.total + 1 - twins.count)};
    team.wait();
    each(team, twins.count,
         [&](Index twin) { twin_rates_[twin] = rate(team, fit + twin, surface.around(cell)); });
    const auto weight = [&](int twin) { return twin_rates_[twin]; };
    return {cell, first + choose(static_cast<int>(twins.count), target, weight)};
  }

  /// After `move` has changed the sites `around` a cell. In a stiff mechanism up to half of all events take
  /// back the one before, and their rates are then known.
  template <class Team>
  ISOBIT_INLINE void update(Team& team, const Surface<Code>& surface, const Around<Code>& around, Index move,
                            const Range affected, Index swap) {
    if (is_timed()) fields_.update(team, raters_, around, move);
    if (around.cell == last_cell_ && swap == last_swap_) {
      take_back(team);
    } else {
      changed_ = list_leaves(team, surface, around, affected, is_timed() ? felt_[move] : Range{});
      rate_leaves(team, surface);
    }
    last_cell_ = around.cell;
    last_swap_ = swap;
    Index count = changed_;
    ISOBIT_SHORT_LOOP
    for (Index level = 1; level <= levels_; ++level) {
      const Level at = level_at(level);
      count = team.climb(count, paths_, [&](Index node) { at.add_up(node); });
    }
  }

  ISOBIT_INLINE Influence influence_on(const Rating& rating, const Around<Code>& around) const {
    Influence influence = raters_.influence(rating, around);
    fields_.add(rating.probes, around, influence.energy);
    return influence;
  }

 private:
  struct Level {
    const double* children;
    double* nodes;

    ISOBIT_INLINE void add_up(Index node) const { nodes[node] = sum_of_fan(children + node * kFan); }
  };

  ISOBIT_INLINE bool is_timed() const { return felt_ != nullptr; }
  ISOBIT_INLINE Level level_at(Index level) const {
    return {sums_ + tier_.level_start[level - 1], sums_ + tier_.level_start[level]};
  }

  // Finds the new fits, and lists the leaves whose rates may have changed.
  template <class Team>
  ISOBIT_INLINE Index list_leaves(Team& team, const Surface<Code>& surface, const Around<Code>& around,
                                  const Range affected, const Range felt) {
    const Index refits = affected.last - affected.first;
    return team.gather(refits + felt.last - felt.first, leaf_jobs_, [&](Index index, Job& job) -> Index {
      if (index < refits) {
        const Neighbour neighbour = neighbours_[affected.first + index];
        job.cell = around.index(neighbour.place);
        job.leaf = job.cell * groups_ + neighbour.group;
        job.fit = raters_.fit(roots_[neighbour.group], surface.around(job.cell));
        job.old_fit = fits_[job.leaf];
        fits_[job.leaf] = job.fit;
        return (job.old_fit | job.fit) != 0;
      }
      const Feeler feeler = feelers_[felt.first + index - refits];
      job.cell = around.index(feeler.place);
      job.leaf = job.cell * groups_ + feeler.group;
      job.fit = job.old_fit = fits_[job.leaf];
      return (feeler.fits & Feeler::bit_of(job.fit)) != 0;
    });
  }

  template <class Team>
  ISOBIT_INLINE void rate_leaves(Team& team, const Surface<Code>& surface) {
    const Index count = team.gather(changed_, twin_jobs_, [&](Index index, Job& job) {
      job = leaf_jobs_[index];
      const Twins twins = raters_.twins(job.fit);
      paths_[index] = job.leaf;
      old_sums_[index] = sums_[job.leaf];
      sums_[job.leaf] = fixed_sums_[twins.total];
      return twins.varying;
    });
    each(team, count, [&](Index index) {
      twin_rates_[index] = rate(team, twin_jobs_[index].fit, surface.around(twin_jobs_[index].cell));
    });
    team.each_in_order(count, twin_jobs_,
                       [&](Index index) { sums_[twin_jobs_[index].leaf] += twin_rates_[index]; });
  }

  template <class Team>
  ISOBIT_INLINE void take_back(Team& team) {
    each(team, changed_, [&](Index index) {
      Job& job = leaf_jobs_[index];
      paths_[index] = job.leaf;
      std::swap(fits_[job.leaf], job.old_fit);
      std::swap(sums_[job.leaf], old_sums_[index]);
    });
  }

  // Of the move before the number `fit`.
  template <class Team>
  ISOBIT_INLINE double rate(Team& team, Index fit, const Around<Code>& around) const {
    const Rating& rating = raters_.rating(fit - 1);
    const Influence influence = influence_on(rating, around);
    return team.recall(rating.kinetics, influence,
                       [&] { return rate_of(kinetics_[rating.kinetics], factors_, influence, heat_); });
  }

  const TierTables& tier_;
  Raters raters_;
  Fields fields_;
  Heat heat_;
  const Root* roots_;
  const Neighbour* neighbours_;
  const Range* felt_;
  const Feeler* feelers_;
  const Kinetics* kinetics_;
  const double* factors_;
  const double* fixed_sums_;
  double* sums_;
  Index* fits_;
  Job* leaf_jobs_;
  double* old_sums_;
  Index* paths_;
  Job* twin_jobs_;
  double* twin_rates_;
  Index cells_;
  Index groups_;
  Index levels_;
  Index top_;
  /// Of the last event, and the number of leaves that it changed.
  Index last_cell_ = ~0U;
  Index last_swap_ = 0;
  Index changed_ = 0;
};

}  // namespace isobit::surface::events
