#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "isobit/reactor/mesh/division.hpp"
#include "isobit/reactor/mesh/lattice.hpp"

namespace isobit::reactor {

/// A cell's sides 0 and 1 look down and up the stack of layers; the rest are its plane's.
inline constexpr int kAxialSides = 2;

struct Side {
  double area = 0;
  double distance = 0;  ///< from the cell's centre
  int face = kNone;     ///< which face of its region it lies on, if any
  /// kNone at a boundary, and then the other members of the neighbour mean nothing.
  int neighbour_material = kNone;
  double neighbour_distance = 0;
  int neighbour_face = kNone;
  bool joins_itself = false;
  int boundary = 0;  ///< in Model::boundaries

  friend bool operator==(const Side&, const Side&) = default;
};

/// All that the coefficients of a cell depend on.
struct Cell {
  int material = kNone;  ///< in Mesh::materials
  double volume = 0;
  std::array<Side, 6> sides;
};

/// A material of which a rod fills `share`.
struct Mixture {
  int material;
  double share;
  int bank;  ///< kNone if the share is 1
};

/// A model cut into cells: a plane stacked in layers. The last axis of a model is the stack's, unless the
/// plane needs it. Cells that are alike share a kind, so nothing here grows with the number of cells in three
/// dimensions.
class Mesh {
 public:
  Mesh(Model model, Division division);

  const Model& model() const { return model_; }
  const Division& division() const { return division_; }
  const Axis& axis(int index) const { return axes_[index]; }
  const Plane& plane() const { return lattice_.plane; }
  const Axis& layers() const { return axes_[layer_axis_]; }
  int layer_axis() const { return layer_axis_; }
  bool is_periodic() const { return model_.is_joined(2 * layer_axis_, Boundary::Kind::kPeriodic); }
  int sides() const { return kAxialSides + plane().sides; }
  /// The model's materials, followed by those with rods in them.
  const std::vector<Material>& materials() const { return materials_; }
  /// What the latter are made of.
  const std::vector<Mixture>& mixtures() const { return mixtures_; }
  /// Gives the model other materials and rod positions. Returns whether all cells have kept their kinds, and
  /// the numbers of their materials.
  bool set_state(const MaterialSet& materials, const std::vector<double>& positions);

  /// Leaves all other regions outside the problem. The cells keep their numbers.
  void keep_only(const std::vector<int>& regions);

  int plane_regions() const { return plane_regions_; }
  /// The index in Geometry::materials.
  int region(int cell, int layer) const {
    return layers().regions[layer] * plane_regions_ + lattice_.regions[cell];
  }
  int material(int cell, int layer) const {
    return column_materials_[zones_[layer]][columns_[lattice_.regions[cell]]];
  }
  double area(int cell) const;
  /// By material.
  std::vector<double> volumes() const;

  std::int64_t kind(int cell, int layer) const {
    return std::int64_t{layer_kinds_[layer]} * plane_kind_count() + plane_kinds_[cell];
  }
  const std::vector<int>& plane_kinds() const { return plane_kinds_; }
  const std::vector<int>& layer_kinds() const { return layer_kinds_; }
  int plane_kind_count() const { return static_cast<int>(plane_samples_.size()); }
  std::int64_t kinds() const { return plane_kind_count() * std::ssize(layer_samples_); }
  Cell cell_of_kind(std::int64_t kind) const;

 private:
  std::vector<bool> find_columns();
  void fill_zones();
  void find_plane_kinds();
  void find_layer_kinds();
  double rodded_share(int bank, int layer) const;
  /// A side for a layer 1 cm thick, with the neighbour's column in place of its material.
  Side plane_side(int cell, int side) const;
  /// A side for a cell of 1 cm^2, with the neighbour's zone in place of its material.
  Side layer_side(int layer, int side) const;
  double distance(int cell, int side) const;
  int face(int cell, int side) const;

  Model model_;
  Division division_;
  std::array<Axis, 3> axes_;
  int layer_axis_;
  int plane_regions_;
  Lattice lattice_;
  std::vector<Material> materials_;
  std::vector<Mixture> mixtures_;
  /// Regions of the plane with the same materials and rods all the way up share a column.
  std::vector<int> columns_;
  std::vector<int> column_samples_;
  /// Layers with the same materials share a zone.
  std::vector<int> zones_;
  std::vector<std::vector<int>> column_materials_;  ///< [zone][column]
  std::vector<int> plane_kinds_;
  std::vector<int> plane_samples_;
  std::vector<int> layer_kinds_;
  std::vector<int> layer_samples_;
  /// Of each sample in turn.
  std::vector<Side> plane_sides_;
  std::vector<Side> layer_sides_;
};

/// The axis of a model along which layers are stacked.
int layer_axis_of(const Model& model);

}  // namespace isobit::reactor
