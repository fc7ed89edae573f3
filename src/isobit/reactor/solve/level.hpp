#pragma once

#include <vector>

#include "isobit/compute/extent.hpp"
#include "isobit/compute/field.hpp"
#include "isobit/compute/reduce_slabs.hpp"
#include "isobit/reactor/mesh/grid.hpp"
#include "isobit/reactor/solve/coarse_share.hpp"
#include "isobit/reactor/solve/level_view.hpp"

namespace isobit::reactor {

/// The owner of a RowTable for a rank's slab. Unless one is given, that is its share of the layers.
class Rows {
 public:
  Rows() = default;
  /// One row for each cell, all zero.
  Rows(const Device& device, const RowShape& shape, const Grid& grid, const Slab& slab);
  Rows(const Device& device, const RowShape& shape, const Grid& grid)
      : Rows(device, shape, grid, share_of(device.ranks(), grid.layers())) {}
  /// One row for each kind of cell.
  Rows(const Device& device, const RowShape& shape, const Mesh& mesh, std::span<const double> values);

  const RowShape& shape() const { return shape_; }
  const Slab& slab() const { return slab_; }
  /// The rows as a field, or null if cells share them.
  Field<double>* by_cell() { return by_kind_.size() == 0 ? &by_cell_ : nullptr; }
  /// A copy of each cell's row, [layer][cell].
  std::vector<double> to_vector() const;
  RowTable view() {
    return {by_kind_.size() == 0 ? by_cell_.data() : by_kind_.data(), shape_, static_cast<int>(shape_.size()),
            cell_rows_.data(), layer_rows_.data() + 1};
  }

 private:
  RowShape shape_;
  Slab slab_;
  Field<double> by_cell_;
  Buffer<double> by_kind_;
  Buffer<int> cell_rows_;
  Buffer<std::int64_t> layer_rows_;
};

/// The one operator of all methods, geometries and levels: rows on a grid, and the flux that they act on.
/// A rank holds the slab of its rows, and kernels count layers from the start of that.
class Level {
 public:
  Level(const Device& device, Grid grid, Rows rows);

  const Device& device() const { return device_; }
  const Grid& grid() const { return grid_; }
  const RowShape& shape() const { return rows_.shape(); }
  const Slab& slab() const { return rows_.slab(); }
  Rows& rows() { return rows_; }
  Field<double>& flux() { return flux_; }
  /// (cell, layer)
  Extent extent() const { return {grid_.plane.size(), slab().count}; }
  /// Between them they hold each cell once.
  const std::vector<Stage>& stages() const { return stages_; }
  LevelView view();
  /// Adds a source to each cell's row: neutrons a second by group, none negative. The field is not copied.
  void set_emission(Field<double>* emission) { emission_ = emission; }
  Field<double>* emission() const { return emission_; }

  /// Zeros, `per_cell` for each cell.
  Field<double> make_field(int per_cell) const;
  /// Fills one layer on each side of the slab. Past an end that is not periodic it stays 0.
  void exchange_halos(Field<double>& field, const LayerMoves::Needed& needed = {}) const;
  /// The same where only a stage's cells have changed.
  void exchange_changed(Field<double>& flux, const Stage& stage) const;
  void fill(Field<double>& field, double value) const;

 private:
  Device device_;
  Grid grid_;
  Rows rows_;
  Field<double> flux_;
  LayerMoves halo_moves_;
  Field<double>* emission_ = nullptr;
  Buffer<int> neighbours_;
  Buffer<std::uint8_t> backs_;
  std::vector<Stage> stages_;
};

/// Runs a plan that brings the layers from `first`, counted from the slab's start, into a field's halos.
void move_layers(const LayerMoves& moves, int first, Field<double>& field,
                 const LayerMoves::Needed& needed = {});

/// The sum of a kernel over the items (i, layer) of all ranks' slabs.
template <class Kernel>
TermOf<Kernel> sum_layers(const Device& device, const Extent& extent, const Kernel& kernel) {
  return reduce_slabs(device, extent, SlabAxis::kJ, kernel);
}

/// (value, layer)
inline Extent extent_of(const Field<double>& field) {
  return {static_cast<int>(field.layer_size()), field.slab().count};
}

}  // namespace isobit::reactor
