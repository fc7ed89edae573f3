#pragma once

#include <cstdint>

#include "isobit/surface/rules/program.hpp"
#include "isobit/surface/trials/random.hpp"

namespace isobit::surface {

/// Time, as a whole number: a slot (in the other modes a stage) and the place within it.
using Tick = std::uint64_t;

inline constexpr int kTimeBits = 22;
inline constexpr Tick kTicksPerSlot = Tick{1} << kTimeBits;
inline constexpr double kMostSlots = 0x1p41;

ISOBIT_INLINE std::uint64_t slot_of(Tick tick) { return tick >> kTimeBits; }
/// The first slot that starts at `tick` or later.
ISOBIT_INLINE std::uint64_t next_slot(Tick tick) { return slot_of(tick + kTicksPerSlot - 1); }

enum class Mode : std::uint8_t { kAsynchronous, kBlock, kExtendedBlock, kSynchronous };

/// All that fixes the trials of a run. It follows from the case alone.
struct Dynamics {
  std::uint64_t seed = 0;
  Random random;
  Mode mode = Mode::kAsynchronous;
  /// The cells in a block mode's template, and a block of cells that gets one trial in each stage.
  int template_cells = 1;
  Cell block{1, 1, 1};
  /// A patch has 2^bits cells along each axis.
  Cell patch_bits{};
  /// The length of a slot or a stage in the case's unit of time.
  double slot_time = 0;

  bool has_blocks() const { return mode == Mode::kBlock || mode == Mode::kExtendedBlock; }
  /// How many slots it takes to try every cell once, on average.
  double slots_per_sweep() const;
  /// The nearest time at which the mode defines the state.
  Tick tick_at(double time) const;
  /// The time of that tick. The asynchronous mode meets a time to within rounding.
  double time_reached(double time) const {
    return mode == Mode::kAsynchronous ? time : time_at(tick_at(time));
  }
  double time_at(Tick tick) const { return static_cast<double>(tick) / kTicksPerSlot * slot_time; }
};

Dynamics dynamics_of(const Lattice& lattice, const Program& program, Mode mode, int template_cells,
                     std::uint64_t seed);

/// Whether a block mode's template of 9, 13, 25 or 49 cells holds all that any process touches.
bool template_covers(int template_cells, const Program& program);
/// Each side of a periodic lattice must be a multiple of this.
int template_period(int template_cells);

}  // namespace isobit::surface
