#include "isobit/flow/flow.hpp"

#include "isobit/compute/launch.hpp"
#include "isobit/flow/file_field.hpp"
#include "isobit/flow/formula_field.hpp"
#include "isobit/flow/kernels.hpp"
#include "isobit/formula/algebra.hpp"
#include "isobit/formula/operation.hpp"

namespace isobit::flow {
namespace {

GridPoints face_points(const Mesh& mesh, int axis, int points_across) {
  GridPoints points;
  for (int along = 0; along < 3; ++along) {
    const std::vector<double>& edges = mesh.edges[along];
    points[along] = along == axis ? AxisPoints::at(edges) : AxisPoints::gauss(edges, points_across);
  }
  return points;
}

// Of a coordinate for each unit of distance, as a formula of the latitude.
Formula coordinate_rate(const Domain& domain, int axis) {
  if (!domain.on_sphere() || axis == 2) return Formula(1);
  Formula rate(1 / (domain.radius * kRadiansPerDegree));
  if (axis == 1) return rate;
  const Formula angle =
      combine(Operation::kMultiply, variable_formula(space_variable(1)), Formula(kRadiansPerDegree));
  return combine(Operation::kDivide, rate, combine(Operation::kCos, angle));
}

std::vector<double> by_row(const Formula& formula, const std::vector<double>& latitudes) {
  std::vector<double> values;
  values.reserve(latitudes.size());
  for (const double latitude : latitudes) values.push_back(formula.evaluate({0, 0, latitude}));
  return values;
}

class StreamFiller {
 public:
  StreamFiller(const Device& device, const Formula& stream, const Domain& domain, const Mesh& mesh, int axis)
      : stream_(
            device, stream,
            {AxisPoints::at(mesh.edges[0]), AxisPoints::at(mesh.edges[1]), AxisPoints::at(mesh.centres(2))}),
        corners_(device, stream_.extent().size()) {
    const std::vector<double>& across = mesh.edges[1 - axis];
    std::vector<double> inverse_widths(across.size() - 1);
    for (std::size_t n = 0; n < inverse_widths.size(); ++n) {
      inverse_widths[n] = (axis == 0 ? 1 : -1) / (across[n + 1] - across[n]);
    }
    const std::vector<double> latitudes = axis == 0 ? mesh.centres(1) : mesh.edges[1];
    std::vector<double> factors(latitudes.size(), 1);
    // With the true mean of the cosine, what enters a cell equals what leaves it.
    for (std::size_t row = 0; row < factors.size() && domain.on_sphere(); ++row) {
      const double degree = domain.radius * kRadiansPerDegree;
      factors[row] = 1 / (degree * degree *
                          (axis == 0 ? mean_cosine(across[row], across[row + 1])
                                     : isobit::cos(latitudes[row] * kRadiansPerDegree)));
    }
    inverse_widths_ = Buffer<double>(device, std::span<const double>(inverse_widths));
    row_factors_ = Buffer<double>(device, std::span<const double>(factors));
    const auto pole = [&](double latitude) {
      return domain.on_sphere() && std::fabs(latitude) == 90 ? 1 : 0;
    };
    const Extent faces = faces_of(mesh.cells(), axis);
    difference_ = {corners_.data(),
                   stream_.extent(),
                   faces,
                   axis,
                   inverse_widths_.data(),
                   row_factors_.data(),
                   pole(latitudes[0]),
                   faces.y - 1 - pole(latitudes.back())};
  }

  void fill(double time, double* velocity) {
    stream_.evaluate(time, corners_.data());
    difference_.velocity = velocity;
    launch(corners_.device(), difference_.faces, difference_);
  }

 private:
  GridFormula stream_;
  Buffer<double> corners_;
  Buffer<double> inverse_widths_;
  Buffer<double> row_factors_;
  StreamDifference difference_{};
};

std::unique_ptr<TimeField> stream_field(const Device& device, const Formula& stream, const Domain& domain,
                                        const Mesh& mesh, int axis) {
  return formula_field(device, stream, faces_of(mesh.cells(), axis).size(),
                       [&](const Formula& part) -> Filler {
                         return [filler = std::make_shared<StreamFiller>(device, part, domain, mesh, axis)](
                                    double time, double* values) { filler->fill(time, values); };
                       });
}

}  // namespace

Flow::Flow(const Device& device, const Velocity& velocity, const Mesh& mesh, double end, bool face_means) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!velocity.moves_along(axis)) continue;
    const Formula rate = coordinate_rate(velocity.domain, axis);
    if (velocity.stream_function && axis < 2) {
      fields_[axis] = stream_field(device, *velocity.stream_function, velocity.domain, mesh, axis);
    } else if (const auto* formula = std::get_if<Formula>(&velocity.components[axis])) {
      fields_[axis] = formula_field(
          device, velocity.domain.on_sphere() ? combine(Operation::kMultiply, *formula, rate) : *formula,
          face_points(mesh, axis, face_means ? 2 : 1));
    } else {
      const GridPoints points = face_points(mesh, axis, 1);
      fields_[axis] = file_field(device, velocity, axis, points, mesh.slab_axis,
                                 by_row(rate, points[1].coordinates), end, gaps_);
    }
  }
}

}  // namespace isobit::flow
