#pragma once

#include "isobit/advection/cell_kernels.hpp"

namespace isobit::advection {

/// One end of the grid during a sweep. Its inflow is sampled at three times, and at two points along each
/// axis of the end.
///
/// Within a split step, the cells have been moved along the other axes, fed and decayed up to other times
/// than that at which material enters. So that it fits in with them, each sample is carried from its own
/// time to those clocks.
struct Inlet {
  static constexpr int kTimes = 3;

  Cells cells;
  int dimensions;
  int axis;
  int side;
  std::array<flow::Axis, 3> axes;
  std::array<int, 3> corner;            ///< of the cells, in the grid
  std::array<flow::Blend, 3> velocity;  ///< without an array along an axis that is still
  std::array<double, 3> axis_clocks;
  double source_clock;
  std::array<double, kTimes> times;

  ISOBIT_INLINE int points() const { return 1 << (dimensions - 1); }
  /// Lines by samples.
  ISOBIT_INLINE Extent samples() const {
    return {static_cast<int>(flow::resized(cells.extent, axis, 1).size()), kTimes * points()};
  }
  /// The cell of a line that touches the end.
  ISOBIT_INLINE std::array<int, 3> cell_of(int line) const {
    const Extent plane = flow::resized(cells.extent, axis, 1);
    std::array<int, 3> cell{line % plane.x, line / plane.x % plane.y, line / plane.x / plane.y};
    cell[axis] = side * (flow::size_along(cells.extent, axis) - 1);
    return cell;
  }
  /// At the lower (0) or upper (1) face of a cell.
  ISOBIT_INLINE double speed(const std::array<int, 3>& cell, int along, int face) const {
    if (velocity[along].first == nullptr) return 0;
    const Extent faces = flow::faces_of(cells.extent, along);
    return velocity[along][faces.index(cell[0], cell[1], cell[2]) + face * flow::stride_along(faces, along)];
  }
};

/// Finds where and when to sample the inflow, and how much the other axes would have compressed it.
struct PlaceSamples {
  Inlet inlet;
  std::array<double*, 4> variables;
  double* compression;

  ISOBIT_INLINE void operator()(int line, int sample, int /*k*/) const {
    constexpr double kGaussOffset = 0.28867513459481288;
    const std::array<int, 3> cell = inlet.cell_of(line);
    const bool is_fluid = inlet.cells.is_fluid(inlet.cells.extent.index(cell[0], cell[1], cell[2]));
    const std::int64_t index = inlet.samples().index(line, sample, 0);
    const double time = inlet.times[sample / inlet.points()];
    variables[kTimeVariable][index] = time;
    int bits = sample;
    double factor = 1;
    for (int along = 0; along < inlet.dimensions; ++along) {
      const flow::Axis& axis = inlet.axes[along];
      double& coordinate = variables[space_variable(along)][index];
      coordinate = inlet.side == 0 ? axis.low : axis.high;
      if (along == inlet.axis || !is_fluid) continue;
      const double share = bits % 2 == 0 ? 0.5 - kGaussOffset : 0.5 + kGaussOffset;
      bits /= 2;
      const double lag = (inlet.axis_clocks[along] - time) / axis.spacing();
      double lower = inlet.speed(cell, along, 0) * lag;
      double upper = inlet.speed(cell, along, 1) * lag;
      const double place = inlet.corner[along] + cell[along] + share - (lower + share * (upper - lower));
      coordinate = axis.edge(axis.periodic ? place - axis.cells * std::floor(place / axis.cells)
                                           : clamped<double>(place, 0, axis.cells));
      if (along == 1 && inlet.cells.areas != nullptr) {
        lower *= inlet.cells.areas[2 * cell[1]] / inlet.cells.area(cell[1]);
        upper *= inlet.cells.areas[2 * cell[1] + 2] / inlet.cells.area(cell[1]);
      }
      factor *= greater(1 - (upper - lower), 0.0);
    }
    compression[index] = factor;
  }
};

/// Fits each line's Profile to the samples, for the density or else for a tracer. It gives the range of the
/// density as the case has it, or of the mixing ratio, where something flows in.
struct FitProfiles {
  struct Samples {
    const double* values = nullptr;
    std::array<double, Inlet::kTimes> survival{};
    flow::Blend source;
  };

  Inlet inlet;
  bool non_negative;
  const double* compression;
  Samples density;
  Samples tracer;  ///< without values for the density
  Profile* profiles;

  // A reduction gives each row to one warp, so the lines are laid out in short ones.
  static constexpr int kRow = 32;
  Extent extent() const { return {kRow, pieces(inlet.samples().x, kRow)}; }

  ISOBIT_INLINE Range operator()(int i, int j, int /*k*/) const {
    if (std::int64_t{j} * kRow + i >= inlet.samples().x) return {};
    const int line = j * kRow + i;
    const std::array<int, 3> place = inlet.cell_of(line);
    const std::int64_t cell = inlet.cells.extent.index(place[0], place[1], place[2]);
    const double inward = inlet.speed(place, inlet.axis, inlet.side) * (inlet.side == 0 ? 1 : -1);
    profiles[line] = {};
    if (!inlet.cells.is_fluid(cell) || !(inward > 0)) return {};
    const auto source = [cell](const Samples& of) {
      return of.source.first == nullptr ? 0 : of.source[cell];
    };

    std::array<double, Inlet::kTimes> carrier{};
    std::array<double, Inlet::kTimes> carried{};
    Range range;
    for (int sample = 0; sample < inlet.samples().y; ++sample) {
      const int time = sample / inlet.points();
      const std::int64_t index = inlet.samples().index(line, sample, 0);
      const double lag = inlet.source_clock - inlet.times[time];
      double value =
          density.values[index] * compression[index] * density.survival[time] + lag * source(density);
      if (non_negative) value = greater(value, 0.0);
      carrier[time] += value / inlet.points();
      if (tracer.values == nullptr) {
        range = range + Range::of(density.values[index]);
        continue;
      }
      const double given = tracer.values[index] * tracer.survival[time];
      const double fed = value > 0 ? given + lag * source(tracer) / value : given;
      const double ratio = given >= 0 && fed < 0 ? 0 : fed;
      carried[time] += value * ratio / inlet.points();
      range = range + Range::of(ratio);
    }
    double middle = 2 * carrier[1] - (carrier[0] + carrier[2]) / 2;
    if (non_negative) middle = greater(middle, 0.0);
    if (tracer.values == nullptr) {
      profiles[line] = {carrier[0], middle, carrier[2]};
    } else {
      const double wanted = 2 * carried[1] - (carried[0] + carried[2]) / 2;
      profiles[line] = {carried[0], clamped(wanted, middle * range.low.value, middle * range.high.value),
                        carried[2]};
    }
    return range;
  }
};

}  // namespace isobit::advection
