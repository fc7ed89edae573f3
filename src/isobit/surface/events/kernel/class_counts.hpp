#pragma once

#include "isobit/surface/events/kernel/choice.hpp"
#include "isobit/surface/events/kernel/team.hpp"

namespace isobit::surface::events {

/// Chooses events where the rates are few: a class by its count times its rate, and then one of its cells by
/// rank. Counts are whole numbers, so they can be adjusted and still depend on the lattice alone. Class 0
/// stands for every group without a move, and its bits mean nothing.
class ClassCounts {
 public:
  /// Not a character type, so that compilers know that writing one changes nothing else.
  enum class Code : std::uint8_t {};
  static constexpr bool kFollowsRamps = false;

  ISOBIT_INLINE ClassCounts(const Task& task, std::byte* busy, Tier tier)
      : task_(task),
        tier_(task.tables().tiers[tier]),
        updates_(task.tables().updates.in(task.mechanism)),
        digits_(task.tables().digits.in(task.mechanism)),
        classes_(task.tables().classes.in(task.mechanism)),
        moves_(tier_.class_moves.in(task.mechanism)),
        rates_(tier_.class_rates.in(busy)),
        counts_(tier_.class_counts.in(busy)),
        bits_(tier_.class_bits.in(busy)),
        nodes_(tier_.class_nodes.in(busy)),
        rows_(static_cast<int>(tier_.class_rows)),
        width_(tier_.width),
        words_(tier_.words),
        levels_(tier_.levels),
        node_count_(tier_.nodes) {}

  template <class Team>
  ISOBIT_INLINE void rebuild(Team& team, const Surface<Code>& surface, Stale /*stale*/) {
    const auto leaves = static_cast<std::int32_t>(task_.tables().cells * tier_.groups);
    each(team, tier_.class_rows * kFan, [&](Index kind) { counts_[kind] = kind == 0 ? leaves : 0; });
    each(team, tier_.classes * words_, [&](Index index) { bits_[index] = 0; });
    each(team, tier_.classes * node_count_, [&](Index index) { nodes_[index] = 0; });
    const Key* keys = tier_.keys.in(task_.mechanism);
    each(team, task_.tables().cells, [&](Index cell) {
      const Around<Code> around = surface.around(cell);
      for (Index group = 0; group < tier_.groups; ++group) {
        Index key = keys[group].base;
        for (Index digit = keys[group].digits.first; digit < keys[group].digits.last; ++digit)
          key += worth(digits_[digit], around);
        reclassify(team, cell, 0, classes_[key]);
      }
    });
  }

  /// The total rate. It comes before each `pick`.
  template <class Team>
  ISOBIT_INLINE double weigh(Team& team) {
    team.add_columns(rows_, columns_, [&](int kind) { return weight(kind); });
    return sum_of_fan(columns_);
  }

  template <class Team>
  ISOBIT_INLINE Choice pick(Team& /*team*/, const Surface<Code>& /*surface*/, double target,
                            const Dice& dice) const {
    const int column = choose(kFan, target, [&](int index) { return columns_[index]; });
    const int kind =
        column + kFan * choose(rows_, target, [&](int row) { return weight(row * kFan + column); });
    const ClassMoves moves = moves_[kind];
    const Choice choice{ranked_cell(kind, dice.rank(counts_[kind])), moves.first_move};
    const auto outcomes = static_cast<int>(moves.outcomes.last - moves.outcomes.first);
    if (outcomes == 1) return choice;
    const double* rates = task_.tables().outcome_rates.in(task_.memory) + 1 + moves.outcomes.first;
    const int outcome = choose(outcomes, target, [&](int index) { return counts_[kind] * rates[index]; });
    return {choice.cell, task_.tables().outcome_moves.in(task_.mechanism)[moves.outcomes.first + outcome]};
  }

  template <class Team>
  ISOBIT_INLINE void update(Team& team, const Surface<Code>& /*surface*/, const Around<Code>& around,
                            Index /*move*/, const Range affected, Index /*swap*/) {
    each(team, affected.last - affected.first, [&](Index index) {
      const Update update = updates_[affected.first + index];
      Index rest = worth(update.digit, around);
      ISOBIT_SHORT_LOOP
      for (Index digit = 0; digit + 1 < width_; ++digit)
        rest += worth(digits_[update.first_digit + digit], around);
      reclassify(team, around.index(update.place), classes_[update.old_base + rest],
                 classes_[update.new_base + rest]);
    });
  }

 private:
  static constexpr int kWordBits = 6;

  ISOBIT_INLINE double weight(int kind) const { return counts_[kind] * rates_[kind]; }

  ISOBIT_INLINE static Index worth(const Digit& digit, const Around<Code>& around) {
    return around(digit.place) * digit.stride;
  }

  template <class Team>
  ISOBIT_INLINE void reclassify(Team& team, Index cell, Index from, Index to) {
    Index node = cell >> kWordBits;
    team.move_bit(bits_[from * words_ + node], bits_[to * words_ + node], cell % 64);
    team.move_one(counts_[from], counts_[to]);
    ISOBIT_SHORT_LOOP
    for (Index level = 0; level < levels_; ++level) {
      node >>= kFanBits;
      std::int32_t* nodes = nodes_ + tier_.level_start[level] + node;
      team.move_one(nodes[from * node_count_], nodes[to * node_count_]);
    }
  }

  // A class's last words need not fill a fan: what follows them is read but never chosen.
  ISOBIT_INLINE Index ranked_cell(Index kind, Index rank) const {
    Index node = 0;
    for (Index level = levels_; level-- > 0;) {
      const std::int32_t* children = nodes_ + kind * node_count_ + tier_.level_start[level] + node;
      node = (node + choose_by_rank(rank, [&](int index) { return children[index]; })) * kFan;
    }
    const std::uint64_t* words = bits_ + kind * words_ + node;
    const Index word = choose_by_rank(rank, [&](int index) { return count_bits(words[index]); });
    return ((node + word) << kWordBits) + ranked_bit(words[word], rank);
  }

  const Task& task_;
  const TierTables& tier_;
  const Update* updates_;
  const Digit* digits_;
  const std::uint8_t* classes_;
  const ClassMoves* moves_;
  const double* rates_;
  std::int32_t* counts_;
  std::uint64_t* bits_;
  std::int32_t* nodes_;
  int rows_;
  Index width_;
  Index words_;
  Index levels_;
  Index node_count_;
  double columns_[kFan] = {};
};

}  // namespace isobit::surface::events
