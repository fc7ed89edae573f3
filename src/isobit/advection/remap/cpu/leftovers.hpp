#pragma once

#include <cstring>
#include <utility>

#include "isobit/advection/remap/cpu/bundle.hpp"

namespace isobit::advection {

/// The sites of a piece that lanes do not serve: those that feel a mask, an inflow or an outflow.
class LeftoverSites {
 public:
  /// `marks` has a byte for each site of a piece, all 0. Everything must outlive it.
  LeftoverSites(const Sweep& sweep, const Bundle& bundle, const Piece& piece, std::uint8_t* marks)
      : sweep_(sweep), lines_(sweep.lines), bundle_(bundle), piece_(piece), marks_(marks) {}

  /// Those at the faces from `first` up to `last`.
  void add_faces(int first, int last);
  /// Of those, the faces that are cut beyond an end with an inflow.
  void add_entering(int first, int last, const double* shifts);
  /// The faces whose stencil may cross a wall. `speeds` is null if they have not been traced.
  void add_cuts_near_walls(int order, const double* displacements, const double* speeds);
  /// The fluid cells at a wall or an open end. The `results` of the other cells become 0.
  void add_cells_at_ends(double* results);
  /// For marks that were set from outside.
  void note_marks() { has_marks_ = true; }

  /// Calls `visit(place, site)` once for each, and forgets them.
  template <class Visit>
  void take(const Visit& visit) {
    if (!std::exchange(has_marks_, false)) return;
    for (int place = next_mark(0); place < piece_.sites; place = next_mark(place + 1)) {
      marks_[place] = 0;
      const int line = place % piece_.width;
      if (line >= bundle_.line_count) continue;
      visit(place, Site(sweep_, numbered_line(lines_, bundle_.first_line + line), face_at(place)));
    }
  }

 private:
  int face_at(int place) const { return piece_.first_face + place / piece_.width; }
  void add(int place) {
    marks_[place] = 1;
    has_marks_ = true;
  }
  int next_mark(int place) const {
    const void* found = std::memchr(marks_ + place, 1, piece_.sites - place);
    return found == nullptr ? piece_.sites
                            : static_cast<int>(static_cast<const std::uint8_t*>(found) - marks_);
  }
  template <class Visit, class VisitBuried>
  void for_each_near_wall(int room, const Visit& visit, const VisitBuried& visit_buried) const;

  const Sweep& sweep_;
  const Lines& lines_;
  const Bundle& bundle_;
  const Piece& piece_;
  std::uint8_t* marks_;
  bool has_marks_ = false;
};

}  // namespace isobit::advection
