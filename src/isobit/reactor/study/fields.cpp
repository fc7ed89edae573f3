#include "isobit/reactor/study/fields.hpp"

#include <algorithm>
#include <iterator>

#include "isobit/compute/tasks.hpp"
#include "isobit/reactor/study/coordinates.hpp"
#include "isobit/reactor/study/pictures.hpp"

namespace isobit::reactor {
namespace {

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

  // Gives the first rank's `take` whole layers in turn, with `width` values for each place. Inside the
  // problem `fill(cell, layer, the field's values, the place's)` makes them, and outside they are 0.
  template <class Fill>
  void stream(const Field<double>& field, std::size_t width, const Fill& fill,
              const Ranks::Sink<double>& take) const {
    const auto produce = [&](const Ranks::Sink<double>& sink) {
      const int cells = mesh_.plane().size();
      const std::size_t per_cell = field.layer_size() / cells;
      // Each copy from a GPU and each write to a file has a price, so thin layers go together.
      const auto batch = static_cast<int>(pieces<std::size_t>(1 << 16, size() * per_cell));
      std::vector<double> values;
      for (int held = 0; held < field.slab().count; held += batch) {
        const int count = std::min(batch, field.slab().count - held);
        const std::size_t items = count * field.layer_size();
        const auto* stored = static_cast<const double*>(
            seen_from_host(field.device(), field.data() + held * field.layer_size(), items * sizeof(double)));
        values.resize(count * size() * width);
        for_each_share(items > 30'000 ? field.device().threads() : 1, cells,
                       [&](std::int64_t first, std::int64_t last) {
                         for (int step = 0; step < count; ++step) {
                           const int layer = field.slab().first + held + step;
                           for (auto cell = static_cast<int>(first); cell < last; ++cell) {
                             double* shown = &values[(step * size() + place(cell)) * width];
                             if (mesh_.material(cell, layer) == kNone) {
                               std::fill_n(shown, width, 0);
                             } else {
                               fill(cell, layer, &stored[step * field.layer_size() + cell * per_cell], shown);
                             }
                           }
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
    *density = 0;
    for (std::size_t g = 0; g < heat.size(); ++g) *density += heat[g] * shown_flux(stored[g], unit);
  };
  double densest = 0;
  int layer = 0;
  sheet.stream(flux.values, 1, fill, [&](std::span<const double> densities) {
    densest = std::max(densest, std::ranges::max(densities));
    recorder.array(layout, densities);
    for (std::size_t first = 0; first < densities.size(); first += sheet.size())
      picture.value().add(layer++, densities.subspan(first, sheet.size()));
  });
  if (picture) picture->draw(recorder);
  return ranks.agreed(densest);
}

void record_adjoint(const Flux& flux, Recorder& recorder) {
  record_flux(flux, {"adjoint_flux", {}, "1", "importance; 1 for a fission neutron on average"}, 1, recorder);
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

}  // namespace isobit::reactor
