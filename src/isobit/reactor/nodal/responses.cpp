#include "isobit/reactor/nodal/responses.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "isobit/compute/tasks.hpp"
#include "isobit/reactor/nodal/leakage_fit.hpp"

namespace isobit::reactor {
namespace {

NodeSide::Kind kind_of(const Side& side) {
  if (side.neighbour_material == kNone) return NodeSide::Kind::kBoundary;
  return side.joins_itself ? NodeSide::Kind::kJoinsItself : NodeSide::Kind::kInner;
}

// Into a table [from][part][to].
void store(const Matrix& matrix, int part, int parts, double* table) {
  for (int from = 0; from < matrix.size(); ++from) {
    double* values = table + static_cast<std::ptrdiff_t>(from * parts + part) * matrix.size();
    for (int to = 0; to < matrix.size(); ++to) values[to] = matrix(to, from);
  }
}

}  // namespace

int Responses::slab_number(Form form, int material, double distance) {
  const int number = slab_numbers_.number(std::array{static_cast<double>(form), 1.0 * material, distance},
                                          [&] { slabs_.push_back({form, material, distance}); });
  slabs_[number].is_used = true;
  return number;
}

int Responses::joint_number(const Cell& cell, const Side& side, Form form) {
  // Faces whose factors are all 1 need not be told apart.
  const auto marked = [&](int material, int face) {
    if (face == kNone) return kNone;
    const std::size_t groups = mesh_.model().groups;
    const auto factors = std::span(mesh_.materials()[material].discontinuity).subspan(face * groups, groups);
    return std::ranges::count(factors, 1.0) == std::ssize(factors) ? kNone : face;
  };
  Joint joint{slab_number(form, cell.material, side.distance), marked(cell.material, side.face), kNone, kNone,
              side.boundary};
  if (side.neighbour_material != kNone) {
    joint.other_slab = slab_number(form, side.neighbour_material, side.neighbour_distance);
    joint.other_face = marked(side.neighbour_material, side.neighbour_face);
    joint.boundary = kNone;
  }
  return joint_numbers_.number(std::bit_cast<std::array<int, 5>>(joint), [&] { joints_.push_back(joint); });
}

// Across one axis alone the equation is exact, and its flux cannot bend by more than a quarter of a wave.
// Otherwise a node can bend further along one axis than its response allows, which has a pole there.
Responses::Responses(const Mesh& mesh)
    : mesh_(mesh), most_phase_(varying_axes(mesh.model()) > 1 ? 1 : (1 - 1e-6) * std::numbers::pi / 2) {
  find_nodes();
}

bool Responses::follow(bool same_kinds) {
  if (same_kinds && !has_contrast_ && !has_contrast(mesh_)) return false;
  find_nodes();
  return true;
}

void Responses::find_nodes() {
  has_contrast_ = has_contrast(mesh_);
  nodes_.assign(mesh_.kinds(), {});
  for (Slab& slab : slabs_) slab.is_used = false;
  joints_.clear();
  joint_numbers_ = {};
  const NodalShape shape = NodalShape::of(mesh_.sides());
  Cell cell;
  for (std::int64_t kind = 0; kind < mesh_.kinds(); ++kind) {
    // Kinds that follow each other share most of their sides, which saves looking those up.
    const Cell before = std::exchange(cell, mesh_.cell_of_kind(kind));
    if (cell.material == kNone) continue;
    Node& node = nodes_[kind];
    node.per_volume = 1 / cell.volume;
    for (int index = 0; index < mesh_.sides(); ++index) {
      const Side& side = cell.sides[index];
      const bool on_axis = index < 2 * shape.axes;
      if (cell.material == before.material && side == before.sides[index]) {
        node.sides[index] = nodes_[kind - 1].sides[index];
        continue;
      }
      node.sides[index] = {joint_number(cell, side, on_axis ? Form::kLine : Form::kTriangleMean),
                           on_axis ? kNone : joint_number(cell, side, Form::kTriangleTilt), kind_of(side),
                           side.area};
    }
    for (int axis = 0; axis < shape.axes; ++axis) {
      node.axes[axis].response = joints_[node.sides[2 * axis].face].slab;
      fit_quadratic(mesh_, cell.material, cell.sides[2 * axis], cell.sides[2 * axis + 1], node.axes[axis]);
    }
    if (shape.tilts == 0) continue;
    node.axes[1].response = joints_[node.sides[2].face].slab;
    node.axes[2].response = joints_[node.sides[2].tilt_face].slab;
  }
}

std::vector<double> Responses::evaluate(const Device& host, double lambda) {
  std::vector<double> table(first_excess() + slabs_.size());
  const bool worth_threads = first_face() * mesh_.model().groups > 20'000;
  const Device device = Device::cpu(worth_threads ? host.threads() : 1);
  for_each_task(device, std::ssize(slabs_), [&](std::int64_t index, int) {
    if (slabs_[index].is_used) evaluate_slab(slabs_[index], lambda, &table[3 * index * matrix_size()]);
    table[first_excess() + index] = slabs_[index].excess;
  });
  for_each_task(device, std::ssize(joints_), [&](std::int64_t index, int) {
    evaluate_joint(joints_[index], &table[first_face() + 2 * index * matrix_size()]);
  });
  return table;
}

double Responses::sensitivity() const {
  double largest = 0;
  for (const Slab& slab : slabs_) {
    if (!slab.is_used) continue;
    const Material& material = mesh_.materials()[slab.material];
    const double per_area = std::ranges::max(material.nu_fission) *
                            std::inner_product(material.chi.begin(), material.chi.end(),
                                               material.diffusion.begin(), 0.0, std::plus(), std::divides());
    largest = std::max(largest, slab.distance * slab.distance * per_area);
  }
  return largest;
}

void Responses::evaluate_slab(Slab& slab, double lambda, double* matrices) const {
  const Material& material = mesh_.materials()[slab.material];
  Matrix losses = material.losses(lambda);
  if (losses != slab.losses || material.diffusion != slab.diffusion) {
    slab.diffusion = material.diffusion;
    slab.losses = std::move(losses);
    slab.excess = excess_fission(material, slab.distance, lambda, most_phase_);
    lambda *= 1 - slab.excess;
    slab.response = slab.form == Form::kLine ? line_response(material, slab.distance, lambda)
                                             : triangle_response(material, slab.distance, lambda,
                                                                 slab.form == Form::kTriangleTilt);
  }
  for (int shape = 0; shape < 3; ++shape) store(slab.response.shapes[shape], shape, 3, matrices);
}

// Discontinuity factors act on the flux, and in the adjoint equation on the current instead. There are none
// if all are 1.
std::span<const double> Responses::factors(int slab, int face, bool of_current) const {
  const std::size_t groups = mesh_.model().groups;
  if (face == kNone || of_current != mesh_.model().adjoint) return {};
  return std::span(mesh_.materials()[slabs_[slab].material].discontinuity).subspan(face * groups, groups);
}

void Responses::evaluate_joint(const Joint& joint, double* matrices) const {
  const auto resistance = [&](int slab, int face) {
    Matrix matrix = slabs_[slab].response.resistance;
    matrix.scale_rows(factors(slab, face, false));
    matrix.scale_columns(factors(slab, face, true));
    return matrix;
  };
  Matrix total = resistance(joint.slab, joint.face);
  std::vector<double> shares;
  if (joint.other_slab != kNone) {
    total.add(resistance(joint.other_slab, joint.other_face));
  } else {
    // Each group's condition, current = ratio * flux, is scaled so that neither 0 nor infinity is a problem.
    const std::vector<double>& ratios = mesh_.model().boundaries[joint.boundary].ratio;
    for (const double ratio : ratios) shares.push_back(1 / (1 + 1 / ratio));
    total.scale_rows(shares);
    for (int g = 0; g < total.size(); ++g) total(g, g) += 1 / (1 + ratios[g]);
  }
  Matrix own = std::move(total).inverse();
  own.scale_rows(factors(joint.slab, joint.face, true));
  if (joint.other_slab != kNone) {
    Matrix other = own;
    other.scale_columns(factors(joint.other_slab, joint.other_face, false));
    store(other, 1, 2, matrices);
  }
  own.scale_columns(factors(joint.slab, joint.face, false));
  own.scale_columns(shares);
  store(own, 0, 2, matrices);
}

}  // namespace isobit::reactor
