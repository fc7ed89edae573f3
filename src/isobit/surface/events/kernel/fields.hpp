#pragma once

#include "isobit/surface/events/kernel/choice.hpp"
#include "isobit/surface/events/kernel/team.hpp"

namespace isobit::surface::events {

/// For each site and code, the energy of the figures that the code would form there with other sites. Many
/// rates share these. The energies are multiples of a quantum at which no sum is rounded, so the fields can
/// be adjusted and still depend on the lattice alone. A mechanism need not have any.
class Fields {
 public:
  using Code = std::uint16_t;

  ISOBIT_INLINE Fields(const Task& task, std::byte* busy)
      : task_(task),
        probes_(task.tables().fields.probes.in(task.mechanism)),
        values_(task.tables().fields.values.in(busy)),
        slots_(task.tables().fields.slots) {}

  template <class Team>
  ISOBIT_INLINE void rebuild(Team& team, const Raters& raters, const Surface<Code>& surface) {
    if (slots_ == 0) return;
    const Range whole = task_.tables().fields.whole;
    each(team, task_.tables().cells, [&](Index cell) {
      const Around<Code> around = surface.around(cell);
      for (Index index = whole.first; index < whole.last; ++index)
        at(around, ripples()[index].place)[ripples()[index].slot] =
            raters.energy(ripples()[index].form, around);
    });
  }

  template <class Team>
  ISOBIT_INLINE void update(Team& team, const Raters& raters, const Around<Code>& around, Index move) {
    if (slots_ == 0) return;
    const Range range = task_.tables().fields.ripples_by_move.in(task_.mechanism)[move];
    const Ripple* own = ripples() + range.first;
    each(team, range.last - range.first, [&](Index index) {
      const Ripple& ripple = own[index];
      at(around, ripple.place)[ripple.slot] += raters.energy(ripple.form, around);
    });
  }

  /// Adds to `energy` the part of a rating's that the fields give.
  ISOBIT_INLINE void add(const Range probes, const Around<Code>& around, double& energy) const {
    ISOBIT_SHORT_LOOP
    for (Index index = probes.first; index < probes.last; ++index) {
      const Probe probe = probes_[index];
      const double* field = at(around, probe.place);
      energy += field[probe.after] - field[probe.before];
    }
  }

 private:
  ISOBIT_INLINE const Ripple* ripples() const { return task_.tables().fields.ripples.in(task_.mechanism); }
  ISOBIT_INLINE double* at(const Around<Code>& around, Index place) const {
    return values_ + around.index(place) * slots_;
  }

  const Task& task_;
  const Probe* probes_;
  double* values_;
  Index slots_;
};

}  // namespace isobit::surface::events
