#include "isobit/reactor/study/fields.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <numbers>
#include <numeric>

#include "isobit/compute/tasks.hpp"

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

  std::vector<Dimension> dimensions(const std::optional<Dimension>& last = {}) const {
    const Geometry& geometry = mesh_.model().geometry;
    std::vector<Dimension> list;
    for (int axis = geometry.dimensions() - 1; axis >= (hexagonal_ ? 2 : 0); --axis) {
      list.push_back({geometry.axis_name(axis), mesh_.axis(axis).size()});
    }
    if (hexagonal_) list.push_back({"triangle", mesh_.plane().size()});
    if (last) list.push_back(*last);
    return list;
  }

  // Gives the first rank's `take` each layer in turn, with `width` values for each place. Inside the problem
  // `fill(cell, layer, the field's values, the place's)` makes them, and outside they are 0.
  template <class Fill>
  void stream(const Field<double>& field, std::size_t width, const Fill& fill,
              const Ranks::Sink<double>& take) const {
    const auto produce = [&](const Ranks::Sink<double>& sink) {
      const std::size_t per_cell = field.layer_size() / mesh_.plane().size();
      const int threads = field.layer_size() > 30'000 ? field.device().threads() : 1;
      std::vector<double> stored(field.layer_size());
      std::vector<double> values(size() * width);
      for (int held = 0; held < field.slab().count; ++held) {
        const int layer = field.slab().first + held;
        field.download(stored, held * field.layer_size());
        std::ranges::fill(values, 0);
        for_each_share(threads, mesh_.plane().size(), [&](std::int64_t first, std::int64_t last) {
          for (auto cell = static_cast<int>(first); cell < last; ++cell) {
            if (mesh_.material(cell, layer) != kNone)
              fill(cell, layer, &stored[cell * per_cell], &values[place(cell) * width]);
          }
        });
        sink(values);
      }
    };
    field.device().ranks().funnel<double>(produce, take);
  }

 private:
  const Mesh& mesh_;
  bool hexagonal_;
};

// Along a hexagonal map's axes, the first hexagon has its centre at 0.
std::vector<double> region_edges(const Geometry& geometry, int axis) {
  std::vector<double> edges{geometry.hexagonal() ? -geometry.pitch / 2 : 0};
  for (const double width : geometry.widths[axis]) edges.push_back(edges.back() + width);
  return edges;
}

void record_corners(const Mesh& mesh, Recorder& recorder) {
  const Geometry& geometry = mesh.model().geometry;
  const int cuts = static_cast<int>(mesh.division().cuts);
  std::vector<double> corners;
  for (const Site& site : mesh.plane().sites) {
    const auto [x, y] = triangle_centre(geometry, cuts, site);
    const double step = (site.half == 0 ? geometry.pitch : -geometry.pitch) / (6 * cuts);
    const double rise = std::numbers::sqrt3 * step;
    corners.insert(corners.end(), {x - 2 * step, y, x + step, y - rise, x + step, y + rise});
  }
  recorder.array({"triangle_corners",
                  {{"triangle", mesh.plane().size()}, {"corner", 3}, {"xy", 2}},
                  "cm",
                  "corners of each triangle, anticlockwise"},
                 corners);
}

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
  if (geometry.hexagonal()) record_corners(mesh, recorder);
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

// The power density seen from above, or all of it in one or two dimensions. A tall map shows means of layers.
class PowerPicture {
 public:
  PowerPicture(const Mesh& mesh, std::size_t sheet_size)
      : mesh_(mesh),
        per_row_(pieces(mesh.layers().size(), mesh.layer_axis() == 1 ? kMostRows : 1)),
        heat_(sheet_size * pieces(mesh.layers().size(), per_row_)),
        height_(heat_.size()) {}

  void add(int layer, std::span<const double> densities) {
    const std::size_t first = layer / per_row_ * densities.size();
    for (std::size_t place = 0; place < densities.size(); ++place) {
      heat_[first + place] += densities[place] * mesh_.layers().widths[layer];
      if (densities[place] > 0) height_[first + place] += mesh_.layers().widths[layer];
    }
  }

  void draw(Recorder& recorder) {
    for (std::size_t place = 0; place < heat_.size(); ++place)
      heat_[place] = height_[place] > 0 ? heat_[place] / height_[place] : kBlank;
    if (mesh_.model().geometry.hexagonal()) return draw_triangles(mesh_, "power_density", heat_, recorder);
    const Axis& y = mesh_.axis(1);
    std::vector<double> edges;
    for (int edge = 0; edge < y.size(); edge += mesh_.layer_axis() == 1 ? per_row_ : 1)
      edges.push_back(y.edges[edge]);
    edges.push_back(y.edges.back());
    recorder.picture("power_density", {mesh_.axis(0).edges, edges, heat_});
  }

 private:
  static constexpr int kMostRows = 1024;

  const Mesh& mesh_;
  int per_row_;
  std::vector<double> heat_;
  std::vector<double> height_;
};

double factor_of(const CellScale& scale, const Mesh& mesh, int cell, int layer) {
  return scale.factor / (scale.per_volume ? mesh.area(cell) * mesh.layers().widths[layer] : 1);
}

double shown_flux(double value, double unit) { return value > 1e10 * kLeastFlux ? unit * value : 0; }

// With the fastest group first.
void record_flux(const Flux& flux, ArrayLayout layout, double unit, Recorder& recorder) {
  const Model& model = flux.mesh->model();
  const Sheet sheet(*flux.mesh);
  layout.dimensions = sheet.dimensions(Dimension{"group", model.groups});
  const auto fill = [&](int, int, const double* stored, double* values) {
    for (int g = 0; g < model.groups; ++g)
      values[g] = shown_flux(stored[model.adjoint ? model.groups - 1 - g : g], unit);
  };
  sheet.stream(flux.values, model.groups, fill,
               [&](std::span<const double> values) { recorder.array(layout, values); });
}

}  // namespace

double record_fields(const Flux& flux, double unit, Recorder& recorder) {
  const Mesh& mesh = *flux.mesh;
  const Sheet sheet(mesh);
  record_coordinates(mesh, recorder);
  record_flux(flux, {"flux", {}, "cm-2 s-1", "mean over each cell"}, unit, recorder);

  const ArrayLayout layout{"power_density", sheet.dimensions(), "W cm-3", "mean over each cell"};
  const Ranks& ranks = flux.values.device().ranks();
  std::optional<PowerPicture> picture;
  if (ranks.is_first()) picture.emplace(mesh, sheet.size());
  const auto fill = [&](int cell, int layer, const double* stored, double* density) {
    const std::vector<double>& heat = mesh.materials()[mesh.material(cell, layer)].heat;
    for (std::size_t g = 0; g < heat.size(); ++g) *density += heat[g] * shown_flux(stored[g], unit);
  };
  double densest = 0;
  int layer = 0;
  sheet.stream(flux.values, 1, fill, [&](std::span<const double> densities) {
    densest = std::max(densest, std::ranges::max(densities));
    recorder.array(layout, densities);
    picture.value().add(layer++, densities);
  });
  if (picture) picture->draw(recorder);
  return ranks.agreed(densest);
}

void record_grid(const Mesh& mesh, Recorder& recorder) { record_coordinates(mesh, recorder); }

void record_adjoint(const Flux& flux, Recorder& recorder) {
  record_flux(flux, {"adjoint_flux", {}, "1", "importance; 1 for a fission neutron on average"}, 1, recorder);
}

void record_families(const Model& model, Recorder& recorder) {
  std::vector<std::int32_t> families(model.decay.size());
  std::iota(families.begin(), families.end(), 1);
  recorder.coordinate("family", families);
}

void record_precursors(const Flux& flux, double unit, Recorder& recorder) {
  record_families(flux.mesh->model(), recorder);
  record_cells(*flux.mesh, {"precursors", {}, "cm-3", "mean over each cell"}, flux.precursors,
               Dimension{"family", std::ssize(flux.mesh->model().decay)}, recorder, {unit, true});
}

void record_cells(const Mesh& mesh, ArrayLayout layout, const Field<double>& values,
                  const std::optional<Dimension>& last, Recorder& recorder, const CellScale& scale) {
  const Sheet sheet(mesh);
  std::ranges::move(sheet.dimensions(last), std::back_inserter(layout.dimensions));
  const std::int64_t width = last ? last->size : 1;
  const auto fill = [&](int cell, int layer, const double* stored, double* shown) {
    const double factor = factor_of(scale, mesh, cell, layer);
    for (int index = 0; index < width; ++index) shown[index] = factor * stored[index];
  };
  sheet.stream(values, width, fill, [&](std::span<const double> layer) { recorder.array(layout, layer); });
}

std::vector<std::int64_t> shape_of_cells(const Mesh& mesh, const std::optional<Dimension>& last) {
  const std::vector<Dimension> dimensions = Sheet(mesh).dimensions(last);
  std::vector<std::int64_t> shape(dimensions.size());
  std::ranges::transform(dimensions, shape.begin(), &Dimension::size);
  return shape;
}

std::vector<double> stored_cells(const Mesh& mesh, std::span<const double> shown, const CellScale& scale) {
  const Sheet sheet(mesh);
  const std::size_t width = shown.size() / sheet.size() / mesh.layers().size();
  std::vector<double> stored;
  for (int layer = 0; layer < mesh.layers().size(); ++layer) {
    for (int cell = 0; cell < mesh.plane().size(); ++cell) {
      for (const double value : shown.subspan((layer * sheet.size() + sheet.place(cell)) * width, width))
        stored.push_back(mesh.material(cell, layer) == kNone ? 0
                                                             : value / factor_of(scale, mesh, cell, layer));
    }
  }
  return stored;
}

void record_map(const Mesh& mesh, const std::vector<double>& powers, Recorder& recorder) {
  const Geometry& geometry = mesh.model().geometry;
  recorder.array({"region_power",
                  {{"region_j", geometry.count(1)}, {"region_i", geometry.count(0)}},
                  "1",
                  "over the whole height, from the lowest y; the mean over the fuel is 1"},
                 powers);
  const std::array edges{region_edges(geometry, 0), region_edges(geometry, 1)};
  recorder.coordinate("region_i_edge", edges[0], "cm");
  recorder.coordinate("region_j_edge", edges[1], "cm");
  std::vector<double> shown = powers;
  std::ranges::replace(shown, 0.0, kBlank);
  if (geometry.hexagonal()) {
    std::vector<double> values(mesh.plane().size());
    for (int cell = 0; cell < mesh.plane().size(); ++cell) values[cell] = shown[mesh.region(cell, 0)];
    return draw_triangles(mesh, "region_power", values, recorder);
  }
  recorder.picture("region_power", {edges[0], edges[1], shown});
}

}  // namespace isobit::reactor
