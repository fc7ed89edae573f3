#pragma once

#include "isobit/surface/events/kernel/choice.hpp"

namespace isobit::surface::events {

/// Chooses events where the rates are few: a class by its count times its rate, and then one of its cells by
/// rank. Counts are whole numbers, so they can be adjusted and still depend on the lattice alone. Class 0
/// stands for every group without a move, and its bits mean nothing. One thread does all.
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
        levels_(tier_.levels) {}

  template <class Team>
  ISOBIT_INLINE void rebuild(const Team& /*team*/, const Surface<Code>& surface) {
    const Index classes = tier_.class_rows * kFan;
    for (Index index = 0; index < classes; ++index) counts_[index] = 0;
    counts_[0] = static_cast<std::int32_t>(task_.tables().cells * tier_.groups);
    for (Index index = 0; index < tier_.classes * words_; ++index) bits_[index] = 0;
    for (Index index = 0; index < tier_.classes * tier_.nodes; ++index) nodes_[index] = 0;
    const Key* keys = tier_.keys.in(task_.mechanism);
    for (Index cell = 0; cell < task_.tables().cells; ++cell) {
      const Around<Code> around = surface.around(cell);
      for (Index group = 0; group < tier_.groups; ++group) {
        Index key = keys[group].base;
        for (Index digit = keys[group].digits.first; digit < keys[group].digits.last; ++digit)
          key += worth(digits_[digit], around);
        reclassify({cell, 0, classes_[key]});
      }
    }
  }

  /// The total rate. It comes before each `pick`.
  ISOBIT_INLINE double weigh() {
    double columns[kFan];
    for (int column = 0; column < kFan; ++column) columns[column] = weight(column);
    for (int row = 1; row < rows_; ++row) {
      ISOBIT_SIDE_BY_SIDE
      for (int column = 0; column < kFan; ++column) columns[column] += weight(row * kFan + column);
    }
    for (int column = 0; column < kFan; ++column) columns_[column] = columns[column];
    return sum_of_fan(columns);
  }

  ISOBIT_INLINE Choice pick(const Surface<Code>& /*surface*/, double target, const Dice& dice) const {
    const int column = choose(kFan, target, [&](int index) { return columns_[index]; });
    const int kind =
        column + kFan * choose(rows_, target, [&](int row) { return weight(row * kFan + column); });
    const ClassMoves moves = moves_[kind];
    const Choice choice{ranked_cell(kind, dice.rank(counts_[kind])), moves.first_move};
    const auto outcomes = static_cast<int>(moves.outcomes.last - moves.outcomes.first);
    if (outcomes == 1) return choice;
    const double* rates = task_.tables().outcome_rates.in(task_.memory) + moves.outcomes.first;
    const int outcome = choose(outcomes, target, [&](int index) { return counts_[kind] * rates[index]; });
    return {choice.cell, task_.tables().outcome_moves.in(task_.mechanism)[moves.outcomes.first + outcome]};
  }

  // All loads of a few updates come before their stores, so that a GPU's thread waits for them together.
  template <class Team>
  ISOBIT_INLINE void update(const Team& /*team*/, const Surface<Code>& /*surface*/,
                            const Around<Code>& around, const Range affected) {
    constexpr Index kFew = Team::kUpdatesAtOnce;
    ISOBIT_SHORT_LOOP
    for (Index first = affected.first; first < affected.last; first += kFew) {
      Update updates[kFew];
      Index rest[kFew];
      for (Index one = 0; one < kFew; ++one) {
        updates[one] = updates_[first + one < affected.last ? first + one : first];
        rest[one] = worth(updates[one].digit, around);
      }
      ISOBIT_SHORT_LOOP
      for (Index digit = 0; digit + 1 < width_; ++digit) {
        for (Index one = 0; one < kFew; ++one)
          rest[one] += worth(digits_[updates[one].first_digit + digit], around);
      }
      Change changes[kFew];
      for (Index one = 0; one < kFew; ++one) {
        changes[one] = {around.index(updates[one].place), classes_[updates[one].old_base + rest[one]],
                        classes_[updates[one].new_base + rest[one]]};
      }
      for (Index one = 0; one < kFew; ++one) {
        if (first + one < affected.last) reclassify(changes[one]);
      }
    }
  }

 private:
  static constexpr int kWordBits = 6;

  /// Of the class of a group at a cell.
  struct Change {
    Index cell;
    Index from;
    Index to;
  };

  ISOBIT_INLINE double weight(int kind) const { return counts_[kind] * rates_[kind]; }

  ISOBIT_INLINE static Index worth(const Digit& digit, const Around<Code>& around) {
    return around(digit.place) * digit.stride;
  }

  ISOBIT_INLINE void reclassify(const Change& change) {
    const auto [cell, from, to] = change;
    const std::int32_t moved = from != to ? 1 : 0;
    const std::uint64_t bit = static_cast<std::uint64_t>(moved) << (cell & 63);
    std::uint64_t* words = bits_ + (cell >> kWordBits);
    const std::uint64_t new_words[] = {words[from * words_] ^ bit, words[to * words_] ^ bit};
    const std::int32_t new_counts[] = {counts_[from] - moved, counts_[to] + moved};
    words[from * words_] = new_words[0];
    words[to * words_] = new_words[1];
    counts_[from] = new_counts[0];
    counts_[to] = new_counts[1];
    Index node = cell >> kWordBits;
    ISOBIT_SHORT_LOOP
    for (Index level = 0; level < levels_; ++level) {
      node >>= kFanBits;
      --nodes_[from * tier_.nodes + tier_.level_start[level] + node];
      ++nodes_[to * tier_.nodes + tier_.level_start[level] + node];
    }
  }

  // A class's last words need not fill a fan: what follows them is read but never chosen.
  ISOBIT_INLINE Index ranked_cell(Index kind, Index rank) const {
    Index node = 0;
    for (Index level = levels_; level-- > 0;) {
      const Index* children = nodes_ + kind * tier_.nodes + tier_.level_start[level] + node;
      node = (node + choose_by_rank(rank, [&](int index) { return children[index]; })) * kFan;
    }
    const std::uint64_t* words = bits_ + kind * words_ + node;
    const Index word = choose_by_rank(rank, [&](int index) { return count_ones(words[index]); });
    return ((node + word) << kWordBits) + ranked_one(words[word], rank);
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
  Index* nodes_;
  int rows_;
  Index width_;
  Index words_;
  Index levels_;
  double columns_[kFan] = {};
};

}  // namespace isobit::surface::events
