#include "isobit/reactor/mesh/islands.hpp"

#include <set>
#include <utility>

namespace isobit::reactor {
namespace {

// By region of the plane: those that it touches. A region without cells touches none, not even itself.
std::vector<std::set<int>> touching_regions(const Mesh& mesh) {
  std::vector<std::set<int>> touching(mesh.plane_regions());
  const Plane& plane = mesh.plane();
  for (int cell = 0; cell < plane.size(); ++cell) {
    const int region = mesh.region(cell, 0);
    if (touching[region].empty()) touching[region].insert(region);
    for (int side = 0; side < plane.sides; ++side) {
      const int other = plane.link(cell, side).cell;
      if (other != kNone && mesh.region(other, 0) != region) touching[region].insert(mesh.region(other, 0));
    }
  }
  return touching;
}

}  // namespace

std::vector<std::vector<int>> find_islands(const Mesh& mesh) {
  const std::vector<int>& materials = mesh.model().geometry.materials;
  const std::vector<std::set<int>> touching = touching_regions(mesh);
  const int plane = mesh.plane_regions();
  const int count = static_cast<int>(materials.size());
  std::vector<std::vector<int>> islands;
  std::vector<bool> seen(count);
  std::vector<int> island;
  const auto reach = [&](int region) {
    if (seen[region] || materials[region] == kNone || touching[region % plane].empty()) return;
    seen[region] = true;
    island.push_back(region);
  };
  for (int first = 0; first < count; ++first) {
    reach(first);
    for (std::size_t next = 0; next < island.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
      const int region = island[next];
      for (const int other : touching[region % plane]) reach(region - region % plane + other);
      for (const int other : {region - plane, region + plane}) {
        if ((other >= 0 && other < count) || mesh.is_periodic()) reach((other + count) % count);
      }
    }
    if (!island.empty()) islands.push_back(std::exchange(island, {}));
  }
  return islands;
}

}  // namespace isobit::reactor
