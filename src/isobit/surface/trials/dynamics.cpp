#include "isobit/surface/trials/dynamics.hpp"

#include <algorithm>
#include <cmath>

#include "isobit/surface/trials/trials.hpp"

namespace isobit::surface {
namespace {

// As near a cube as the lattice allows, and no larger than it takes to cover the lattice.
Cell patch_bits_for(const Cell& size) {
  Cell bits{};
  for (int turn = 0, given = 0; turn < 3 * kPatchBits && given < kPatchBits; ++turn) {
    const int axis = turn % 3;
    if ((1 << bits[axis]) >= size[axis]) continue;
    ++bits[axis];
    ++given;
  }
  return bits;
}

}  // namespace

double Dynamics::slots_per_sweep() const {
  if (mode != Mode::kAsynchronous) return template_cells;
  return (1 << (patch_bits[0] + patch_bits[1] + patch_bits[2])) / double{kTrialsPerPatch};
}

Tick Dynamics::tick_at(double time) const {
  const double slots = time / slot_time;
  if (mode == Mode::kAsynchronous) return static_cast<Tick>(std::round(slots * kTicksPerSlot));
  return static_cast<Tick>(std::round(slots)) << kTimeBits;
}

Dynamics dynamics_of(const Lattice& lattice, const Program& program, Mode mode, int template_cells,
                     std::uint64_t seed) {
  Dynamics dynamics{.seed = seed, .random = Random(seed), .mode = mode};
  if (mode == Mode::kAsynchronous) dynamics.patch_bits = patch_bits_for(lattice.size);
  if (dynamics.has_blocks()) {
    const int period = template_period(template_cells);
    dynamics.template_cells = template_cells;
    dynamics.block = {period, template_cells / period, 1};
  }
  dynamics.slot_time = 1 / (program.trial_rate * dynamics.slots_per_sweep());
  return dynamics;
}

int template_period(int template_cells) {
  return template_cells == 13 ? 13 : static_cast<int>(std::sqrt(template_cells));
}

bool template_covers(int template_cells, const Program& program) {
  const auto covers = [&](const Place& place) {
    const int x = std::abs(place.cell[0]);
    const int y = std::abs(place.cell[1]);
    return template_cells == 13 ? x + y <= 2 : std::max(x, y) <= template_period(template_cells) / 2;
  };
  return std::ranges::all_of(program.processes, [&](const Process& process) {
    return std::ranges::all_of(process.footprint(), covers);
  });
}

}  // namespace isobit::surface
