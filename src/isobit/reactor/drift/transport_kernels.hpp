#pragma once

#include <cmath>

#include "isobit/reactor/drift/box.hpp"

namespace isobit::reactor::drift {

/// The weights of the differences behind and ahead of a face's upwind cell, and that of the difference ahead
/// where a wall lies behind. Each has a row of faces for flows up the axis, and one for flows down it.
enum class Slope : std::uint8_t { kBehind, kAhead, kAheadAlone };

/// The precursors that cross faces, from their concentration in the fuel.
struct Carriage {
  Box box;
  const float* flows[3];
  const double* weights[3];
  const double* values;
  double inlet;

  ISOBIT_HD static constexpr int row_of(Slope slope, bool up) {
    return 2 * static_cast<int>(slope) + (up ? 0 : 1);
  }

  /// Up the axis, through a cell's lower (0) or upper (1) face. The value there is that of a parabola through
  /// three cells. Holding it between 0 and twice the upwind cell's keeps the solution from being negative.
  template <int kAxis>
  ISOBIT_INLINE double through(const Spot& spot, int side) const {
    const std::int64_t step = kAxis == 0 ? 1 : box.stride[kAxis];
    const std::int64_t at = spot.at + side * step;
    const int face = spot.place[kAxis] + side;
    const double flow = flows[kAxis][at];
    const bool up = flow > 0;
    const auto pick = [up](double if_up, double if_down) { return up ? if_up : if_down; };
    const auto weight = [&](Slope slope) {
      const std::int64_t faces = box.size[kAxis] + 1;
      return pick(weights[kAxis][row_of(slope, true) * faces + face],
                  weights[kAxis][row_of(slope, false) * faces + face]);
    };
    const double own = pick(values[at - step], values[at]);
    const double ahead = pick(values[at], values[at - step]) - own;
    const double behind = own - pick(values[at - 2 * step], values[at + step]);
    const double parabola = weight(Slope::kBehind) * behind + weight(Slope::kAhead) * ahead;
    const double line = weight(Slope::kAheadAlone) * ahead;
    double rise = pick(flows[kAxis][at - step], flows[kAxis][at + step]) == 0 ? line : parabola;
    rise = rise > -own ? rise : -own;
    rise = rise < own ? rise : own;
    const bool enters = pick(face, box.size[kAxis] - face) == 0;
    return flow * (enters ? inlet : own + rise);
  }

  template <int kAxis>
  ISOBIT_INLINE double net_inflow(const Spot& spot) const {
    return through<kAxis>(spot, 0) - through<kAxis>(spot, 1);
  }
};

/// What each cell's balance lacks. Sums its size.
template <int kAxes>
struct FindResidual {
  Carriage carriage;
  const double* sources;
  const float* capacities;
  double removal;
  double speed;
  double per_unit;
  float* residuals;

  ISOBIT_INLINE double operator()(int i, int j, int k) const {
    const Spot spot = carriage.box.spot(i, j, k);
    double inflow = carriage.net_inflow<0>(spot) + carriage.net_inflow<2>(spot);
    if constexpr (kAxes == 3) inflow += carriage.net_inflow<1>(spot);
    const double residual =
        sources[spot.at] - removal * capacities[spot.at] * carriage.values[spot.at] + speed * inflow;
    residuals[spot.at] = static_cast<float>(per_unit * residual);
    return std::fabs(residual);
  }
};

/// Sums what leaves the box from a row of cells. The carriage's inlet must be 0.
struct SumOutlet {
  Carriage carriage;

  ISOBIT_INLINE double operator()(int, int j, int k) const {
    const Box& box = carriage.box;
    const Spot first = box.spot(0, j, k);
    const double ends =
        carriage.through<0>(box.spot(box.size[0] - 1, j, k), 1) - carriage.through<0>(first, 0);
    return ends + along_row<2>(first) + (box.axes == 3 ? along_row<1>(first) : 0);
  }

  template <int kAxis>
  ISOBIT_INLINE double along_row(Spot spot) const {
    const bool is_first = spot.place[kAxis] == 0;
    const bool is_last = carriage.box.is_last(spot, kAxis);
    double sum = 0;
    for (int i = 0; i < carriage.box.size[0] && (is_first || is_last); ++i, ++spot.at) {
      if (is_first) sum -= carriage.through<kAxis>(spot, 0);
      if (is_last) sum += carriage.through<kAxis>(spot, 1);
    }
    return sum;
  }
};

/// One family of the fields that the diffusion solver's layout has.
struct FamilyView {
  Box box;
  const int* plane_cells;  ///< by place in a layer, or -1
  std::int64_t layer_size;
  int families;
  int family;
  const float* capacities;

  /// -1 where the mesh has no cell.
  ISOBIT_INLINE std::int64_t index(int i, int j, int k) const {
    const std::int64_t cell = plane_cells[std::int64_t{j} * box.size[0] + i];
    return cell < 0 ? -1 : k * layer_size + cell * families + family;
  }
};

/// Brings the cells that flow into the box. Sums their sources, and the sizes of those.
struct LoadFamily {
  FamilyView view;
  const double* all_sources;
  const double* amounts;
  double* sources;
  double* values;

  ISOBIT_INLINE Sums<2> operator()(int i, int j, int k) const {
    const std::int64_t at = view.box.spot(i, j, k).at;
    const double capacity = view.capacities[at];
    const std::int64_t index = view.index(i, j, k);
    values[at] = capacity > 0 ? amounts[index] / capacity : 0;
    sources[at] = capacity > 0 ? all_sources[index] : 0;
    return {{sources[at], std::fabs(sources[at])}};
  }
};

/// Clears what the unfinished iteration left below 0, and sums the precursors.
struct Settle {
  Box box;
  const float* capacities;
  double* values;

  ISOBIT_INLINE double operator()(int i, int j, int k) const {
    const std::int64_t at = box.spot(i, j, k).at;
    values[at] = values[at] > 0 ? values[at] : 0;
    return capacities[at] * values[at];
  }
};

/// Precursors that do not flow decay where they were born.
struct StoreFamily {
  FamilyView view;
  const double* all_sources;
  const double* values;
  double factor;
  double removal;
  double* amounts;

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    const std::int64_t at = view.box.spot(i, j, k).at;
    const double capacity = view.capacities[at];
    const std::int64_t index = view.index(i, j, k);
    if (index >= 0)
      amounts[index] = capacity > 0 ? factor * capacity * values[at] : all_sources[index] / removal;
  }
};

}  // namespace isobit::reactor::drift
