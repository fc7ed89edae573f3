#include "isobit/advection/remap/cpu/leftovers.hpp"

namespace isobit::advection {

void LeftoverSites::add_faces(int first, int last) {
  const int begin = piece_.place_of(first);
  const int end = piece_.place_of(last);
  if (begin >= end) return;
  std::fill(marks_ + begin, marks_ + end, 1);
  has_marks_ = true;
}

void LeftoverSites::add_entering(int first, int last, const double* shifts) {
  const auto& inflows = sweep_.traffic.ends;
  if (inflows[0] == nullptr && inflows[1] == nullptr) return;
  for (int row = piece_.place_of(first), face = face_at(row); row < piece_.place_of(last);
       row += piece_.width, ++face) {
    for (int place = row; place < row + piece_.width; ++place) {
      const double cell = face + shifts[place];
      if ((cell < 0 && inflows[0] != nullptr) || (cell >= lines_.count && inflows[1] != nullptr)) add(place);
    }
  }
}

// Calls `visit(place, reach)` for at least the sites that have less than `room` on a side, but
// `visit_buried(place, count)` for most of those between masked cells.
template <class Visit, class VisitBuried>
void LeftoverSites::for_each_near_wall(int room, const Visit& visit, const VisitBuried& visit_buried) const {
  using Counts = int __attribute__((vector_size(sizeof(FourLanes))));
  using Pairs = decltype(FourLanes{} < FourLanes{});
  constexpr int kBlock = sizeof(Counts) / sizeof(Reach);
  const auto scan = [&](int place, const Reach* reach, int length) ISOBIT_INLINED {
    const auto visit_each = [&](int first, int last) ISOBIT_INLINED {
      for (int n = first; n < last; ++n) {
        if (std::min(reach[n].below, reach[n].above) < room) visit(place + n, reach[n]);
      }
    };
    int n = 0;
    for (; n + kBlock <= length; n += kBlock) {
      Counts counts;
      std::memcpy(&counts, reach + n, sizeof(counts));
      if (all(reinterpret_cast<Pairs>(counts < room) == 0)) continue;
      if (all(reinterpret_cast<Pairs>(counts) == 0)) {
        visit_buried(place + n, kBlock);
      } else {
        visit_each(n, n + kBlock);
      }
    }
    visit_each(n, length);
  };
  const int period = lines_.count + (lines_.wraps ? 0 : 1);
  for_each_lap(piece_.first_face, piece_.sites / piece_.width, period, [&](int done, int first, int count) {
    bundle_.faces[0].for_each_run(first, count,
                                  [&](int place, std::int64_t index, int length) ISOBIT_INLINED {
                                    scan(done * piece_.width + place, lines_.reach + index, length);
                                  });
  });
}

void LeftoverSites::add_cuts_near_walls(int order, const double* displacements, const double* speeds) {
  if (lines_.reach == nullptr) return;
  const int stencil = order / 2;
  const auto visit = [&](int place, Reach reach) ISOBIT_INLINED {
    if (reach.below == 0 && reach.above == 0) return;
    double down = greater(displacements[place], 0.0);
    double up = greater(-displacements[place], 0.0);
    if (speeds != nullptr) {
      down = greater(down, greater(speeds[place], -piece_.probes[place]));
      up = greater(up, greater(-speeds[place], piece_.probes[place]));
    }
    // The bands are right beyond the grid's own ends, given the cells that continue a segment there.
    const int face = face_at(place);
    const bool is_clear_below =
        (!lines_.wraps && reach.below == face) || reach.below >= greater(down + stencil, kCellDegree + 1.0);
    const bool is_clear_above =
        (!lines_.wraps && reach.above == lines_.count - face) || reach.above > up + stencil;
    if (!is_clear_below || !is_clear_above) add(place);
  };
  for_each_near_wall(std::max(piece_.travel[0], piece_.travel[1]) + stencil + 1, visit, [](int, int) {});
}

void LeftoverSites::add_cells_at_ends(double* results) {
  if (lines_.open[0]) add_faces(0, 1);
  if (lines_.open[1]) add_faces(lines_.count - 1, lines_.count);
  if (lines_.reach == nullptr) return;
  const auto blank = [&](int place, int count) ISOBIT_INLINED {
    std::fill_n(results + place, count, 0);
    std::fill_n(marks_ + place, count, 0);
  };
  for_each_near_wall(
      2,
      [&](int place, Reach reach) ISOBIT_INLINED {
        if (reach.above == 0) {
          blank(place, 1);
        } else if (reach.above == 1 || reach.below == 0) {
          add(place);
        }
      },
      blank);
}

}  // namespace isobit::advection
