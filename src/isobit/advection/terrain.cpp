#include "isobit/advection/terrain.hpp"

#include <limits>
#include <numeric>

#include "isobit/advection/terrain_kernels.hpp"
#include "isobit/arithmetic/elementary.hpp"
#include "isobit/formula/algebra.hpp"

namespace isobit::advection {
namespace {

double cosine_of(double latitude) { return isobit::cos(latitude * flow::kRadiansPerDegree); }

std::vector<double> areas_of(const std::vector<double>& latitudes) {
  std::vector<double> areas;
  for (std::size_t row = 0; row < latitudes.size(); ++row) {
    if (row > 0) areas.push_back(flow::mean_cosine(latitudes[row - 1], latitudes[row]));
    areas.push_back(cosine_of(latitudes[row]));
  }
  return areas;
}

void weigh_by_area(AxisPoints& latitudes) {
  std::vector<double> totals(latitudes.count);
  for (std::size_t n = 0; n < latitudes.weights.size(); ++n) {
    latitudes.weights[n] *= cosine_of(latitudes.coordinates[n]);
    totals[n % totals.size()] += latitudes.weights[n];
  }
  for (std::size_t n = 0; n < latitudes.weights.size(); ++n)
    latitudes.weights[n] /= totals[n % totals.size()];
}

const flow::Domain& checked_domain(const Model& model) {
  const Extent cells = model.domain().cells();
  for (int axis = 0; axis < model.domain().dimensions; ++axis) {
    if (flow::resized(cells, axis, 1).size() <= std::numeric_limits<int>::max()) continue;
    model.size_origin.refuse("a plane of the grid has over 2^31 cells; use fewer");
  }
  return model.domain();
}

}  // namespace

Terrain::Terrain(const Model& model, const Device& device)
    : model_(model),
      device_(device),
      whole_mesh_(flow::Mesh::of(checked_domain(model))),
      slab_(device.ranks().slab(model.domain().axes[slab_axis()].cells)),
      slab_mesh_(is_split() ? whole_mesh_.cut(slab_axis(), slab_) : flow::Mesh()),
      halo_(is_split() ? 1 : 0),
      cells_{flow::resized(model.domain().cells(), slab_axis(), slab_.count)} {
  make_flow(false);
  if (model.domain().on_sphere()) {
    areas_ = Buffer<double>(device, std::span<const double>(areas_of(whole_mesh_.edges[1])));
    cells_.areas = areas_.data() + (slab_axis() == 1 ? 2 * slab_.first : 0);
  }
  if (model.solid || flow_->gaps().size() > 0) find_kinds();
}

void Terrain::make_flow(bool face_means) {
  flow_.reset();
  flow_ = std::make_unique<flow::Flow>(device_, model_.velocity, mesh(), model_.end, face_means);
}

void Terrain::find_kinds() {
  Buffer<double> solid;
  if (model_.solid) {
    solid = Buffer<double>(device_, cells_.extent.size());
    const flow::Mesh& own = mesh();
    const GridPoints centres{AxisPoints::at(own.centres(0)), AxisPoints::at(own.centres(1)),
                             AxisPoints::at(own.centres(2))};
    GridFormula(device_, model_.solid->formula, centres).evaluate(0, solid.data());
  }
  kinds_ = cell_field<CellKind>();
  const double masked =
      total(Classify{cells_.extent, solid.data(), flow_->gaps().data(),
                     model_.masked.open ? CellKind::kOpen : CellKind::kSolid, kinds_.data()});
  const Origin& origin = model_.solid ? model_.solid->origin : model_.velocity_origin;
  if (std::isnan(masked)) origin.fail_on_nan("in some cell");
  if (masked == static_cast<double>(model_.domain().cells().size()))
    origin.refuse("leaves no cell of the grid fluid");
  if (masked == 0) return;
  cells_.kinds = kinds_.data();
  if (!is_split()) return;
  const std::vector beyond_ends(kinds_.layer_size(), CellKind::kSolid);
  kinds_.upload(beyond_ends, -kinds_.layer_size());
  kinds_.upload(beyond_ends, kinds_.size());
  kinds_.exchange_halos(model_.domain().axes[slab_axis()].periodic);
}

int Terrain::halo_for(double courant) const {
  return static_cast<int>(std::min<double>(model_.halo_for(courant), slab_.total));
}

Field<double> Terrain::face_field(int axis) const {
  const Extent faces = flow::faces_of(cells_.extent, axis);
  Slab slab = slab_;
  if (axis == slab_axis() && !model_.domain().axes[axis].periodic) {
    if (slab.first + slab.count == slab.total) ++slab.count;
    ++slab.total;
  }
  return {device_, slab, flow::stride_along(faces, slab_axis()), halo_};
}

double Terrain::copy_to_faces(int axis, const flow::Blend& values, Field<double>& faces) const {
  const Extent extent = flow::faces_of(cells_.extent, axis);
  const bool crosses_slabs = axis == slab_axis();
  const Largest peak = reduce(
      device_, extent, CopyBlend{crosses_slabs ? cells_ : Cells{}, extent, axis, values, faces.data()});
  if (!crosses_slabs) return 0;
  const std::vector<Largest> peaks = device_.ranks().gather_each(peak);
  return std::accumulate(peaks.begin(), peaks.end(), Largest{}).value;
}

Lines Terrain::lines(int axis) const {
  const auto& axes = model_.domain().axes;
  return {.cells = cells_.extent,
          .axis = axis,
          .count = flow::size_along(cells_.extent, axis),
          .stride = static_cast<int>(flow::stride_along(cells_.extent, axis)),
          .periodic = {axes[0].periodic, axes[1].periodic, axes[2].periodic},
          .wraps = axes[axis].periodic,
          .open = {model_.ends[axis][0].open, model_.ends[axis][1].open},
          .kinds = cells_.kinds,
          .areas = cells_.areas};
}

double Terrain::cell_volume() const {
  const double degree = model_.domain().on_sphere() ? model_.domain().radius * flow::kRadiansPerDegree : 1;
  return spacing(0) * degree * spacing(1) * degree * spacing(2);
}

GridPoints Terrain::source_points(const Formula& formula) const {
  return points_for(mesh(), formula, 2, separate(formula, kTimeVariable, 2).empty() ? 4 : 8);
}

GridPoints Terrain::points_for(const flow::Mesh& mesh, const Formula& formula, int gauss_points,
                               int even_points) const {
  if (model_.domain().dimensions == 3) even_points /= 2;
  GridPoints points;
  for (int axis = 0; axis < model_.domain().dimensions; ++axis) {
    const std::vector<double>& edges = mesh.edges[axis];
    points[axis] =
        is_smooth(formula) ? AxisPoints::gauss(edges, gauss_points) : AxisPoints::even(edges, even_points);
  }
  if (model_.domain().on_sphere()) weigh_by_area(points[1]);
  return points;
}

void Terrain::average(const Formula& formula, const Formula& sampled_as, double time, double* values) const {
  // The points of a long axis would take many times the memory of its fields.
  constexpr int kStretch = 1 << 15;
  for (int first = 0; first < slab_.count; first += kStretch) {
    const Slab stretch{slab_.first + first, std::min(kStretch, slab_.count - first), slab_.total};
    const GridPoints points =
        points_for(whole_mesh_.cut(slab_axis(), stretch), sampled_as, (model_.order + 1) / 2, 8);
    GridFormula(device_, formula, points)
        .evaluate(time, values + first * flow::stride_along(cells_.extent, slab_axis()));
  }
}

}  // namespace isobit::advection
