#pragma once

#include "isobit/io/paraview/view_file.hpp"

namespace isobit::paraview {

/// The places that a result's fields have values for.
class Grid {
 public:
  explicit Grid(const ArrayFile& result);

  /// False if there are no fields, or if listing the places one by one would take too much room.
  bool can_be_written() const;
  /// The result's dimensions of space, slowest first.
  const std::vector<std::string>& dimensions() const { return dimensions_; }
  /// That of a field, as XDMF wants it.
  Shape shape() const;
  /// Whether values belong to points and not to cells.
  bool is_points() const { return kind_ == Kind::kSites; }
  /// Returns the Topology and Geometry elements.
  std::string write(ViewFile& file) const;

 private:
  enum class Kind : std::uint8_t { kBoxes, kTriangles, kSites };

  std::vector<double> read(const std::string& name) const;
  std::vector<double> edges(const std::string& axis) const;
  std::int64_t size() const;
  std::string write_boxes(ViewFile& file) const;
  std::string write_triangles(ViewFile& file) const;
  std::string write_sites(ViewFile& file) const;

  const ArrayFile& result_;
  std::vector<std::string> dimensions_;
  Shape sizes_;
  /// A lattice's cell vectors, with three numbers each.
  std::vector<double> vectors_;
  Kind kind_ = Kind::kBoxes;
};

}  // namespace isobit::paraview
