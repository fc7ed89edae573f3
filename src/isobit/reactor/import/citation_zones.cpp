#include "isobit/reactor/import/citation_zones.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isobit/reactor/import/case_tree.hpp"

namespace isobit::reactor {

void CitationZones::read_mesh(CitationCards& cards, const Geometry& geometry) {
  dimensions_ = geometry.dimensions();
  if (geometry.radial()) radial_power_ = geometry.shape == Shape::kSphere ? 3 : 2;
  axes_.fill({{0, 1, 1}});
  for (int axis = 0; axis < dimensions_; ++axis) {
    axes_[axis].clear();
    for (std::size_t pair = 0;; ++pair) {
      if (pair % 6 == 0) cards.next("the mesh of section 004");
      const int cells = cards.integer(pair % 6 * 12, 3);
      if (cells == 0) break;
      const double width = cards.real(pair % 6 * 12 + 3, 9);
      if (cells < 0 || width <= 0)
        cards.fail("a region needs a positive number of cells and a positive width");
      axes_[axis].push_back({0, width, 1.0 * cells});
    }
    if (axes_[axis].empty()) cards.fail(fmt::format("direction {} of section 004 has no regions", axis + 1));
  }
}

void CitationZones::read_regions(CitationCards& cards) {
  if (dimensions_ == 0) cards.fail("section 005 needs section 004 before it");
  for (std::int64_t row = 0; row < std::int64_t{count(1)} * count(2); ++row) {
    const std::vector<int> zones = cards.integers(count(0), 3, "a row of zones in section 005");
    if (std::ranges::min(zones) < 1)
      cards.fail(fmt::format("this row needs {} zones above 0, in three columns each", count(0)));
    zones_.insert(zones_.end(), zones.begin(), zones.end());
  }
}

int CitationZones::split(int axis, int cells) {
  std::vector<Piece>& pieces = axes_[axis];
  int region = 0;
  int first = 0;
  for (; region < count(axis) && first + pieces[region].cells <= cells; ++region)
    first += static_cast<int>(pieces[region].cells);
  if (first == cells) return region;
  const std::vector<double> edges = cut(pieces, axis == 0 ? radial_power_ : 1).edges;
  const Piece head{0, edges[cells] - edges[first], 1.0 * (cells - first)};
  const int stride = std::array{1, count(0), count(0) * count(1)}[axis];
  std::vector<int> zones;
  for (auto run = zones_.begin(); run != zones_.end(); run += stride) {
    const int copies = (run - zones_.begin()) / stride % count(axis) == region ? 2 : 1;
    for (int copy = 0; copy < copies; ++copy) zones.insert(zones.end(), run, run + stride);
  }
  zones_ = std::move(zones);
  pieces[region].width -= head.width;
  pieces[region].cells -= head.cells;
  pieces.insert(pieces.begin() + region, head);
  return region + 1;
}

void CitationZones::paint(CitationCards& cards, std::size_t column, int zone) {
  std::array first{0, 0, 0};
  std::array last{1, 1, 1};
  for (int axis = 0; axis < dimensions_; ++axis) {
    const int from = cards.integer(column + 8 * axis, 4);
    const int to = cards.integer(column + 8 * axis + 4, 4);
    const double cells = Division{axes_}.cells(axis);
    if (from < 1 || to < from || to > cells)
      cards.fail(
          fmt::format("cells {} to {} are not within the {} of direction {}", from, to, cells, axis + 1));
    first[axis] = split(axis, from - 1);
    last[axis] = split(axis, to);
  }
  if (zones_.size() > 10'000'000) cards.fail("the boxes of section 006 make more than 1e7 regions");
  for (int k = first[2]; k < last[2]; ++k) {
    for (int j = first[1]; j < last[1]; ++j) {
      std::fill_n(zones_.begin() + (k * count(1) + j) * count(0) + first[0], last[0] - first[0], zone);
    }
  }
}

void CitationZones::read_overlays(CitationCards& cards) {
  if (zones_.empty()) cards.fail("section 006 needs section 005 before it");
  while (const int zone = cards.integers(1, 4, "a zone of section 006")[0]) {
    for (std::size_t box = 0;; ++box) {
      if (box % 3 == 0) cards.next("the boxes of section 006");
      if (cards.integer(box % 3 * 24, 4) == 0) break;
      paint(cards, box % 3 * 24, zone);
    }
  }
}

bool CitationZones::mirrors_in_diagonal() const {
  const auto same = [](const Piece& a, const Piece& b) { return a.width == b.width && a.cells == b.cells; };
  if (!std::ranges::equal(axes_[0], axes_[1], same)) return false;
  const int side = count(0);
  for (int index = 0; index < std::ssize(zones_); ++index) {
    const int i = index % side;
    const int j = index / side % side;
    if (zones_[index] != zones_[index + (i - j) * side + j - i]) return false;
  }
  return true;
}

void CitationZones::write(const Geometry& shape, int black, Value& geometry) const {
  Value cells;
  for (int axis = 0; axis < dimensions_; ++axis) {
    std::vector<Piece> pieces = axes_[axis];
    if (axis == 1) std::ranges::reverse(pieces);
    Value& widths = geometry[shape.axis_name(axis)] = Value::array();
    Value& counts = cells[shape.axis_name(axis)] = Value::array();
    for (const Piece& piece : pieces) {
      widths.push_back(piece.width);
      counts.push_back(static_cast<int>(piece.cells));
    }
  }
  if (shape.radial()) geometry["spacing"] = "equal-volume";
  geometry["cells"] = cells;
  std::vector<std::vector<std::string>> layers(count(2));
  for (int index = 0; index < std::ssize(zones_); ++index) {
    layers[index / (count(0) * count(1))].push_back(zones_[index] == black ? "."
                                                                           : std::to_string(zones_[index]));
  }
  set_maps(layers, count(0), geometry);
}

}  // namespace isobit::reactor
