#include "isobit/flow/mesh.hpp"

#include "isobit/arithmetic/elementary.hpp"

namespace isobit::flow {

std::string Domain::axis_name(int axis) const {
  if (radial) return axis == 0 ? "r" : "z";
  return (on_sphere() ? std::array{"lon", "lat", "z"} : std::array{"x", "y", "z"}).at(axis);
}

std::vector<std::string> Domain::variables() const {
  std::vector<std::string> names{"t"};
  for (int axis = 0; axis < dimensions; ++axis) names.push_back(axis_name(axis));
  return names;
}

Mesh Mesh::of(const Domain& domain) {
  Mesh mesh;
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = domain.axes[axis];
    mesh.edges[axis].resize(along.cells + 1);
    for (int i = 0; i <= along.cells; ++i) mesh.edges[axis][i] = along.edge(i);
  }
  return mesh;
}

Mesh Mesh::cut(int axis, const Slab& slab) const {
  Mesh part{.slab_axis = axis};
  for (int along = 0; along < 3; ++along) {
    const auto first = edges[along].begin() + (along == axis ? slab.first : 0);
    part.edges[along].assign(first, along == axis ? first + slab.count + 1 : edges[along].end());
  }
  return part;
}

Extent Mesh::cells() const {
  const auto count = [this](int axis) { return static_cast<int>(edges[axis].size()) - 1; };
  return {count(0), count(1), count(2)};
}

std::vector<double> Mesh::centres(int axis) const {
  std::vector<double> centres(edges[axis].size() - 1);
  for (std::size_t i = 0; i < centres.size(); ++i) centres[i] = (edges[axis][i] + edges[axis][i + 1]) / 2;
  return centres;
}

double mean_cosine(double south, double north) {
  const double half = (north - south) / 2 * kRadiansPerDegree;
  return isobit::cos((south + north) / 2 * kRadiansPerDegree) * isobit::sin(half) / half;
}

}  // namespace isobit::flow
