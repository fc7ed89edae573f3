#pragma once

#include <cmath>

#include "isobit/reactor/drift/box.hpp"

namespace isobit::reactor::drift {

/// The weights in a face's value: of the differences behind and ahead of its upwind cell, of that ahead where
/// a wall lies behind, and of the inlet. Each has a row of faces for flows up the axis, and one for flows
/// down it.
enum class Weight : std::uint8_t { kBehind, kAhead, kAheadAlone, kInlet };

/// The precursors that cross faces, from their concentration in the fuel.
struct Carriage {
  Box box;
  const float* flows[3];
  const double* weights[3];
  const double* values;
  double inlet;

  ISOBIT_HD static constexpr int row_of(Weight weight, bool up) {
    return 2 * static_cast<int>(weight) + (up ? 0 : 1);
  }

  /// Up the axis, through a cell's lower (0) or upper (1) face. Both ways are worked out, and one counts for
  /// nothing: a choice between loads would keep the loop from being vectorised.
  template <int kAxis>
  ISOBIT_INLINE double through(const Spot& spot, int side) const {
    const std::int64_t at = spot.at + side * step<kAxis>();
    const int face = spot.place[kAxis] + side;
    const double flow = flows[kAxis][at];
    const double upward = 0.5 * (flow + std::fabs(flow));
    return std::fma(upward, on_face<kAxis, true>(at, face),
                    (flow - upward) * on_face<kAxis, false>(at, face));
  }

  template <int kAxis>
  ISOBIT_INLINE std::int64_t step() const {
    return kAxis == 0 ? 1 : box.stride[kAxis];
  }

  /// The value of a parabola through three cells. Holding it between 0 and twice the upwind cell's keeps the
  /// solution from being negative. Values beyond the box are 0.
  template <int kAxis, bool kUp>
  ISOBIT_INLINE double on_face(std::int64_t at, int face) const {
    const std::int64_t onward = kUp ? step<kAxis>() : -step<kAxis>();
    const std::int64_t cell = kUp ? at - onward : at;
    const auto weight = [&](Weight which) {
      return weights[kAxis][row_of(which, kUp) * (box.size[kAxis] + std::int64_t{1}) + face];
    };
    const double own = values[cell];
    const double ahead = values[cell + onward] - own;
    const double behind = own - values[cell - onward];
    const double line = weight(Weight::kAheadAlone) * ahead;
    const double bend = std::fma(weight(Weight::kBehind), behind, weight(Weight::kAhead) * ahead) - line;
    double rise = std::fma(bend, flows[kAxis][at - onward] != 0 ? 1.0F : 0.0F, line);
    rise = rise > -own ? rise : -own;
    rise = rise < own ? rise : own;
    return std::fma(weight(Weight::kInlet), inlet, own + rise);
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
