#pragma once

#include <cstdint>

#include "isobit/surface/rules/rule.hpp"
#include "isobit/surface/trials/dynamics.hpp"

// The trials of the approximate modes.
namespace isobit::surface {

ISOBIT_INLINE Dice dice_of(const PhiloxWords& words) { return Dice{words.d} << 32 | words.c; }

/// A stage of a block mode. The lattice is cut into blocks, in columns and rows, and each has one trial.
/// Template 13 has blocks of 13 x 1 cells, and the others have squares.
class Stage {
 public:
  ISOBIT_INLINE Stage(const Dynamics& dynamics, std::uint64_t number)
      : dynamics_(dynamics), number_(number) {}

  /// Where in their blocks the trials of a row lie along x (axis 0), or those of a column along y (axis 1).
  ISOBIT_INLINE int shift(int axis, int band) const {
    const PhiloxWords subset = draw(Purpose::kStage, 0, 0);
    const bool turned = is_extended() && (subset.c & 1) != 0;
    if (dynamics_.template_cells == 13)
      return axis == 1 ? 0 : (within_block(subset.a) + (turned ? 5 : 8) * (band % 13)) % 13;
    if (is_extended() && turned == (axis == 1)) return within_block(draw(Purpose::kBand, band, 0).a);
    return within_block(axis == 0 ? subset.a : subset.b);
  }

  /// The address of a block's trial, whose `a` picks the process.
  ISOBIT_INLINE PhiloxWords trial_counter(int column, int row) const {
    return dynamics_.random.counter(Purpose::kBlock, number_, column, row);
  }

 private:
  ISOBIT_INLINE bool is_extended() const { return dynamics_.mode == Mode::kExtendedBlock; }
  ISOBIT_INLINE PhiloxWords draw(Purpose purpose, int first, int second) const {
    return dynamics_.random.words(purpose, number_, first, second);
  }
  ISOBIT_INLINE int within_block(std::uint32_t word) const {
    return static_cast<int>(std::uint64_t{word} * dynamics_.block[0] >> 32);
  }

  const Dynamics& dynamics_;
  std::uint64_t number_;
};

/// The address of a cell's trial in a step of the synchronous mode, whose `a` picks the process. `row` is
/// `z * size[1] + y`.
ISOBIT_INLINE PhiloxWords synchronous_counter(const Random& random, std::uint64_t step, int x,
                                              std::uint32_t row) {
  return random.counter(Purpose::kCell, step, x, row);
}

}  // namespace isobit::surface
