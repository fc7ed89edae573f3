#pragma once

#include "isobit/surface/events/kernel/choice.hpp"

namespace isobit::surface::events {

/// Chooses events of any mechanism from a tree of fixed shape, with a leaf for each group at each cell. Its
/// nodes are recomputed, never adjusted, so they depend on the lattice alone. A team shares the updates.
class SumTree {
 public:
  using Code = std::uint16_t;
  static constexpr bool kFollowsRamps = true;

  ISOBIT_INLINE SumTree(const Task& task, std::byte* busy, Tier tier)
      : tier_(task.tables().tiers[tier]),
        raters_(task.raters()),
        heat_(task.head().heat),
        roots_(tier_.roots.in(task.mechanism)),
        neighbours_(task.tables().neighbours.in(task.mechanism)),
        kinetics_(task.tables().kinetics.in(task.memory)),
        factors_(task.tables().factors.in(task.memory)),
        sums_(tier_.sums.in(busy)),
        dirty_(task.tables().dirty.in(busy)),
        leaves_(task.tables().cells * tier_.groups),
        groups_(tier_.groups) {}

  template <class Team>
  ISOBIT_INLINE void rebuild(const Team& team, const Surface<Code>& surface) {
    team.each(leaves_,
              [&](Index leaf) { sums_[leaf] = group_rate(leaf % groups_, surface.around(leaf / groups_)); });
    for (Index level = 1; level <= tier_.levels; ++level) {
      const Index nodes = (tier_.level_start[level] - tier_.level_start[level - 1]) / kFan;
      team.each(nodes, [&](Index node) { add_up(level, node); });
    }
  }

  /// The total rate.
  ISOBIT_INLINE double weigh() const { return sums_[tier_.level_start[tier_.levels]]; }

  ISOBIT_INLINE Choice pick(const Surface<Code>& surface, double target, const Dice& /*dice*/) const {
    Index node = 0;
    for (Index level = tier_.levels; level-- > 0;) {
      const double* children = sums_ + tier_.level_start[level] + node * kFan;
      node = node * kFan + choose(kFan, target, [&](int index) { return children[index]; });
    }
    const Around<Code> around = surface.around(node / groups_);
    const auto first = static_cast<Index>(raters_.first_fit(roots_[node % groups_], around));
    int twins = 1;
    while (raters_.rating(first + twins - 1).has_twin != 0) ++twins;
    if (twins == 1) return {around.cell, first};
    return {around.cell, first + choose(twins, target, [&](int twin) { return rate(first + twin, around); })};
  }

  template <class Team>
  ISOBIT_INLINE void update(const Team& team, const Surface<Code>& surface, const Around<Code>& around,
                            const Range affected) {
    const Index count = team.gather(affected.last - affected.first, dirty_, [&](Index index, Index& leaf) {
      const Neighbour neighbour = neighbours_[affected.first + index];
      const Index cell = around.index(neighbour.place);
      leaf = cell * groups_ + neighbour.group;
      const double old_rate = sums_[leaf];
      const double new_rate = group_rate(neighbour.group, surface.around(cell));
      sums_[leaf] = new_rate;
      return new_rate != old_rate;
    });
    for (Index level = 1; level <= tier_.levels; ++level) {
      const Index shift = kFanBits * level;
      // Two of a team may compute one node, and then they write the same value.
      team.each(count, [&](Index index) {
        const auto node = static_cast<Index>(std::uint64_t{dirty_[index]} >> shift);
        if (index == 0 || node != std::uint64_t{dirty_[index - 1]} >> shift) add_up(level, node);
      });
    }
  }

 private:
  ISOBIT_INLINE double rate(Index move, const Around<Code>& around) const {
    const Rating& rating = raters_.rating(move);
    return rate_of(kinetics_[rating.kinetics], factors_, raters_.influence(rating, around), heat_);
  }

  ISOBIT_INLINE double group_rate(Index group, const Around<Code>& around) const {
    double sum = 0;
    raters_.for_each_fit(roots_[group], around, [&](Index move) { sum += rate(move, around); });
    return sum;
  }

  ISOBIT_INLINE void add_up(Index level, Index node) {
    sums_[tier_.level_start[level] + node] = sum_of_fan(sums_ + tier_.level_start[level - 1] + node * kFan);
  }

  const TierTables& tier_;
  Raters raters_;
  Heat heat_;
  const std::int32_t* roots_;
  const Neighbour* neighbours_;
  const Kinetics* kinetics_;
  const double* factors_;
  double* sums_;
  Index* dirty_;
  Index leaves_;
  Index groups_;
};

}  // namespace isobit::surface::events
