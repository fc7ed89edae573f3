#pragma once

#include <vector>

#include "isobit/compute/extent.hpp"
#include "isobit/compute/field.hpp"
#include "isobit/reactor/mesh/grid.hpp"
#include "isobit/reactor/solve/level_view.hpp"

namespace isobit::reactor {

/// The owner of a RowTable.
class Rows {
 public:
  Rows() = default;
  /// One row for each cell, all zero.
  Rows(const Device& device, const RowShape& shape, const Grid& grid);
  /// One row for each kind of cell.
  Rows(const Device& device, const RowShape& shape, const Mesh& mesh, std::span<const double> values);

  const RowShape& shape() const { return shape_; }
  const Buffer<double>& values() const { return values_; }
  /// The row of each cell, [layer][cell].
  std::vector<std::int64_t> indices() const;
  RowTable view() {
    return {values_.data(), shape_, static_cast<int>(shape_.size()), cell_rows_.data(),
            layer_rows_.data() + 1};
  }

 private:
  RowShape shape_;
  Buffer<double> values_;
  Buffer<int> cell_rows_;
  Buffer<std::int64_t> layer_rows_;
};

/// The one operator of all methods, geometries and levels: rows on a grid, and the flux that they act on.
class Level {
 public:
  Level(const Device& device, Grid grid, Rows rows);

  const Device& device() const { return device_; }
  const Grid& grid() const { return grid_; }
  const RowShape& shape() const { return rows_.shape(); }
  const Rows& rows() const { return rows_; }
  Field<double>& flux() { return flux_; }
  /// (cell, layer)
  Extent extent() const { return {grid_.plane.size(), grid_.layers()}; }
  /// Between them they hold each cell once.
  const std::vector<Stage>& stages() const { return stages_; }
  LevelView view();
  /// Adds a source to each cell's row: neutrons a second by group, none negative. The field is not copied.
  void set_emission(const Field<double>* emission) { emission_ = emission; }
  const Field<double>* emission() const { return emission_; }

  /// Zeros, `per_cell` for each cell.
  Field<double> make_field(int per_cell) const;
  void exchange_halos(Field<double>& field) const { field.exchange_halos(grid_.periodic); }
  void fill(Field<double>& field, double value) const;

 private:
  Device device_;
  Grid grid_;
  Rows rows_;
  Field<double> flux_;
  const Field<double>* emission_ = nullptr;
  Buffer<int> neighbours_;
  Buffer<std::uint8_t> backs_;
  std::vector<Stage> stages_;
};

/// (value, layer)
inline Extent extent_of(const Field<double>& field) {
  return {static_cast<int>(field.layer_size()), field.slab().count};
}

}  // namespace isobit::reactor
