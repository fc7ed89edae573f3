#include "isobit/reactor/study/fields.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace isobit::reactor {
namespace {

constexpr double kBlank = std::numeric_limits<double>::quiet_NaN();

// The values of one layer as they are stored in the result: a full box, or a list of triangles.
class Sheet {
 public:
  explicit Sheet(const Mesh& mesh) : mesh_(mesh), hexagonal_(mesh.model().geometry.hexagonal()) {}

  std::size_t size() const {
    if (hexagonal_) return mesh_.plane().size();
    return static_cast<std::size_t>(mesh_.axis(0).size()) *
           (mesh_.layer_axis() == 2 ? mesh_.axis(1).size() : 1);
  }
  std::size_t place(int cell) const {
    const Site& site = mesh_.plane().sites[cell];
    return hexagonal_ ? cell : static_cast<std::size_t>(site.j) * mesh_.axis(0).size() + site.i;
  }

  std::vector<Dimension> dimensions(bool by_group) const {
    const Geometry& geometry = mesh_.model().geometry;
    std::vector<Dimension> list;
    for (int axis = geometry.dimensions() - 1; axis >= (hexagonal_ ? 2 : 0); --axis) {
      list.push_back({geometry.axis_name(axis), mesh_.axis(axis).size()});
    }
    if (hexagonal_) list.push_back({"triangle", mesh_.plane().size()});
    if (by_group) list.push_back({"group", mesh_.model().groups});
    return list;
  }

  // The flux of a layer with the fastest group first, and zero outside the problem.
  std::vector<double> flux(const Flux& solution, int layer, double unit) const {
    const int groups = mesh_.model().groups;
    std::vector<double> stored(solution.values.layer_size());
    solution.values.download(stored, layer * solution.values.layer_size());
    std::vector<double> values(size() * groups);
    for (int cell = 0; cell < mesh_.plane().size(); ++cell) {
      if (mesh_.material(cell, layer) == kNone) continue;
      for (int g = 0; g < groups; ++g) {
        const double value = stored[cell * groups + (mesh_.model().adjoint ? groups - 1 - g : g)];
        values[place(cell) * groups + g] = value > 1e10 * kLeastFlux ? unit * value : 0;
      }
    }
    return values;
  }

 private:
  const Mesh& mesh_;
  bool hexagonal_;
};

void record_coordinates(const Mesh& mesh, Recorder& recorder) {
  const Geometry& geometry = mesh.model().geometry;
  std::vector<std::int32_t> groups(mesh.model().groups);
  std::iota(groups.begin(), groups.end(), 1);
  recorder.coordinate("group", groups);
  for (int index = geometry.hexagonal() ? 2 : 0; index < geometry.dimensions(); ++index) {
    const Axis& axis = mesh.axis(index);
    std::vector<double> centres(axis.size());
    for (int cell = 0; cell < axis.size(); ++cell)
      centres[cell] = (axis.edges[cell] + axis.edges[cell + 1]) / 2;
    recorder.coordinate(geometry.axis_name(index), centres, "cm");
    recorder.coordinate(geometry.axis_name(index) + "_edge", axis.edges, "cm");
  }
  for (int axis = 0; axis < 2 && geometry.hexagonal(); ++axis) {
    std::vector<double> centres;
    for (const Site& site : mesh.plane().sites) {
      centres.push_back(triangle_centre(geometry, static_cast<int>(mesh.division().cuts), site)[axis]);
    }
    recorder.array(
        {axis == 0 ? "x" : "y", {{"triangle", mesh.plane().size()}}, "cm", "centre of each triangle"},
        centres);
  }
}

// Draws a value for each triangle, by sampling the box round them.
void draw_triangles(const Mesh& mesh, const std::string& name, const std::vector<double>& values,
                    Recorder& recorder) {
  const Geometry& geometry = mesh.model().geometry;
  const int cuts = static_cast<int>(mesh.division().cuts);
  std::array low = triangle_centre(geometry, cuts, mesh.plane().sites[0]);
  std::array high = low;
  for (const Site& site : mesh.plane().sites) {
    const std::array centre = triangle_centre(geometry, cuts, site);
    low = {std::min(low[0], centre[0]), std::min(low[1], centre[1])};
    high = {std::max(high[0], centre[0]), std::max(high[1], centre[1])};
  }
  const double margin = geometry.pitch / (2 * cuts);
  const double step = (std::max(high[0] - low[0], high[1] - low[1]) + 2 * margin) / 511;
  std::array<std::vector<double>, 2> edges;
  for (int axis = 0; axis < 2; ++axis) {
    const int count = static_cast<int>((high[axis] - low[axis] + 2 * margin) / step) + 1;
    for (int edge = 0; edge <= count; ++edge) edges[axis].push_back(low[axis] - margin + edge * step);
  }
  const SiteIndex index(mesh.plane().sites);
  std::vector<double> pixels;
  for (std::size_t row = 1; row < edges[1].size(); ++row) {
    for (std::size_t column = 1; column < edges[0].size(); ++column) {
      const int cell =
          index.find(triangle_at(geometry, cuts, {edges[0][column] - step / 2, edges[1][row] - step / 2}));
      pixels.push_back(cell == kNone ? kBlank : values[cell]);
    }
  }
  recorder.picture(name, {edges[0], edges[1], pixels});
}

// The power density seen from above, or all of it in one or two dimensions.
class PowerPicture {
 public:
  PowerPicture(const Mesh& mesh, std::size_t sheet_size)
      : mesh_(mesh),
        heat_(sheet_size * (mesh.layer_axis() == 1 ? mesh.layers().size() : 1)),
        height_(heat_.size()) {}

  void add(int layer, const std::vector<double>& densities) {
    const std::size_t first = mesh_.layer_axis() == 1 ? layer * densities.size() : 0;
    for (std::size_t place = 0; place < densities.size(); ++place) {
      heat_[first + place] += densities[place] * mesh_.layers().widths[layer];
      if (densities[place] > 0) height_[first + place] += mesh_.layers().widths[layer];
    }
  }

  void draw(Recorder& recorder) {
    for (std::size_t place = 0; place < heat_.size(); ++place)
      heat_[place] = height_[place] > 0 ? heat_[place] / height_[place] : kBlank;
    if (mesh_.model().geometry.hexagonal()) return draw_triangles(mesh_, "power_density", heat_, recorder);
    recorder.picture("power_density", {mesh_.axis(0).edges, mesh_.axis(1).edges, heat_});
  }

 private:
  const Mesh& mesh_;
  std::vector<double> heat_;
  std::vector<double> height_;
};

}  // namespace

double record_fields(const Flux& flux, double unit, Recorder& recorder) {
  const Mesh& mesh = *flux.mesh;
  const int groups = mesh.model().groups;
  const Sheet sheet(mesh);
  record_coordinates(mesh, recorder);
  const ArrayLayout flux_layout{"flux", sheet.dimensions(true), "cm-2 s-1", "mean over each cell"};
  const ArrayLayout power_layout{"power_density", sheet.dimensions(false), "W cm-3", "mean over each cell"};
  PowerPicture picture(mesh, sheet.size());
  double densest = 0;
  for (int layer = 0; layer < mesh.layers().size(); ++layer) {
    const std::vector<double> values = sheet.flux(flux, layer, unit);
    std::vector<double> densities(sheet.size());
    for (int cell = 0; cell < mesh.plane().size(); ++cell) {
      const int material = mesh.material(cell, layer);
      if (material == kNone) continue;
      const std::size_t place = sheet.place(cell);
      densities[place] = dot(mesh.materials()[material].heat.data(), &values[place * groups], groups);
      densest = std::max(densest, densities[place]);
    }
    recorder.array(flux_layout, values);
    recorder.array(power_layout, densities);
    picture.add(layer, densities);
  }
  picture.draw(recorder);
  return densest;
}

void record_adjoint(const Flux& flux, Recorder& recorder) {
  const Sheet sheet(*flux.mesh);
  const ArrayLayout layout{"adjoint_flux", sheet.dimensions(true), "1",
                           "importance; 1 for a fission neutron on average"};
  for (int layer = 0; layer < flux.mesh->layers().size(); ++layer)
    recorder.array(layout, sheet.flux(flux, layer, 1));
}

void record_map(const Mesh& mesh, const std::vector<double>& powers, Recorder& recorder) {
  const Geometry& geometry = mesh.model().geometry;
  recorder.array({"region_power",
                  {{"region_j", geometry.count(1)}, {"region_i", geometry.count(0)}},
                  "1",
                  "over the whole height, from the lowest y; the mean over the fuel is 1"},
                 powers);
  std::vector<double> shown = powers;
  std::ranges::replace(shown, 0.0, kBlank);
  if (geometry.hexagonal()) {
    std::vector<double> values(mesh.plane().size());
    for (int cell = 0; cell < mesh.plane().size(); ++cell) values[cell] = shown[mesh.region(cell, 0)];
    return draw_triangles(mesh, "region_power", values, recorder);
  }
  std::array<std::vector<double>, 2> edges{{{0}, {0}}};
  for (int axis = 0; axis < 2; ++axis) {
    for (const double width : geometry.widths[axis]) edges[axis].push_back(edges[axis].back() + width);
  }
  recorder.picture("region_power", {edges[0], edges[1], shown});
}

}  // namespace isobit::reactor
