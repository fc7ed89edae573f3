#include "isobit/reactor/import/komodo_regions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isobit/reactor/import/case_tree.hpp"

namespace isobit::reactor {

KomodoRegions::KomodoRegions(KomodoCard& card, int materials, Value& tree) {
  size_ = card.integers(3, "nx, ny and nz", 1, kLargestKomodoCount);
  if (1.0 * size_[0] * size_[1] * size_[2] > 1e7) card.fail("has more than 1e7 regions; join some");
  Value geometry = located(Value::table(), card.location());
  geometry["kind"] = "xyz";
  Value cells;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name(1, "xyz"[axis]);
    const std::vector<double> widths = card.numbers(size_[axis], "the widths along an axis");
    geometry[name] = located(widths, card.location());
    cells[name] = card.integers(size_[axis], "the cells in each width", 1, 1'000'000'000);
  }
  geometry["cells"] = located(cells, card.location());
  const int count = card.integers(1, "the number of plane maps", 1, kLargestKomodoCount)[0];
  const std::vector<int> stack = card.integers(size_[2], "the map of each layer", 1, count);
  std::vector<std::vector<int>> planes(count);
  for (std::vector<int>& plane : planes) plane = read_plane(card, "a row of materials", materials);
  for (const int plane : stack) {
    for (const int material : planes[plane - 1]) regions_.push_back({material});
  }
  tree["geometry"] = std::move(geometry);
  const std::vector<int> conditions = card.integers(6, "the boundary conditions", 0, 2);
  Value& boundary = tree["boundary"] = located(Value::table(), card.location());
  for (int face = 0; face < 6; ++face)
    boundary[kKomodoFaces[face]] = std::array{"zero-flux", "vacuum", "reflective"}[conditions[face]];
  boundary["outside"] = "as-faced";
}

std::vector<int> KomodoRegions::read_plane(KomodoCard& card, const char* what, int highest) const {
  std::vector<int> plane;
  for (int row = 0; row < size_[1]; ++row) {
    const std::vector<int> values = card.integers(size_[0], what, 0, highest);
    plane.insert(plane.end(), values.begin(), values.end());
  }
  return plane;
}

// Counted from 1, and y from the south.
KomodoRegions::Region& KomodoRegions::region(const KomodoCard& card, int x, int y, int z) {
  if (x > size_[0] || y > size_[1] || z > size_[2])
    card.fail(fmt::format("({}, {}, {}) is outside the geometry", x, y, z));
  return regions_[((z - 1) * size_[1] + size_[1] - y) * size_[0] + x - 1];
}

void KomodoRegions::read_rotations(KomodoCard& card) {
  while (const int turns = card.at_end() ? 0 : card.integers(1, "a rotation, or 0", 0, 3)[0]) {
    while (true) {
      const std::vector<int> box =
          card.integers(6, "x1 x2 y1 y2 z1 z2, or six zeros", 0, kLargestKomodoCount);
      if (std::ranges::min(box) == 0) break;
      if (box[0] > box[1] || box[2] > box[3] || box[4] > box[5]) card.fail("a range ends before it starts");
      turn(card, box, turns);
    }
  }
}

void KomodoRegions::turn(const KomodoCard& card, const std::vector<int>& box, int turns) {
  for (int z = box[4]; z <= box[5]; ++z) {
    for (int y = box[2]; y <= box[3]; ++y) {
      for (int x = box[0]; x <= box[1]; ++x) region(card, x, y, z).quarter_turns += turns;
    }
  }
}

void KomodoRegions::read_sources(KomodoCard& card, int groups) {
  for (int left = card.integers(1, "the number of sources", 1, kLargestKomodoCount)[0]; left > 0; --left) {
    const double density = card.numbers(1, "a source's density")[0];
    if (density <= 0) card.fail("a source's density must be greater than 0");
    source_location_ = card.location();
    const std::vector<double> spectrum = card.numbers(groups, "a source's spectrum");
    while (const int z = card.integers(1, "a source's layer, or 0", 0, size_[2])[0]) {
      while (true) {
        const std::vector<int> place =
            card.integers(2, "a source's x and y, or two zeros", 0, kLargestKomodoCount);
        if (std::ranges::min(place) == 0) break;
        Region& target = region(card, place[0], place[1], z);
        if (target.material == 0) card.fail("this source is outside the core");
        target.source.resize(groups);
        for (int g = 0; g < groups; ++g) target.source[g] += density * spectrum[g];
      }
    }
  }
}

// A region that is turned or holds a source gets a material of its own, like the one that it had.
std::string KomodoRegions::name_of(const Region& region, Value& materials) {
  if (region.material == 0) return ".";
  const std::string plain = std::to_string(region.material);
  const int degrees = region.quarter_turns % 4 * 90;
  std::string name = plain + (degrees > 0 ? fmt::format("r{}", degrees) : "");
  if (!region.source.empty()) name += fmt::format("s{}", sources_.number(region.source, [] {}) + 1);
  if (name == plain || materials.find(name) != nullptr) return name;
  Value& material = materials[name];
  material["like"] = plain;
  if (degrees > 0) material["rotation"] = degrees;
  if (!region.source.empty()) material["source"] = located(region.source, source_location_);
  return name;
}

void KomodoRegions::write_maps(Value& geometry, Value& materials) {
  std::vector<std::vector<std::string>> layers(size_[2]);
  for (std::size_t index = 0; index < regions_.size(); ++index) {
    layers[index / (regions_.size() / layers.size())].push_back(name_of(regions_[index], materials));
  }
  set_maps(layers, size_[0], geometry);
}

}  // namespace isobit::reactor
