#include "isobit/reactor/nodal/responses.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "isobit/compute/tasks.hpp"
#include "isobit/reactor/nodal/node_response.hpp"

namespace isobit::reactor {
namespace {

bool reflects(const Mesh& mesh, const Side& side) {
  const std::vector<double>& ratio = mesh.model().boundaries[side.boundary].ratio;
  return side.neighbour_material == kNone && std::ranges::max(ratio) == 0;
}

// A mirror supplies the node beyond it. At any other boundary the fit is a line through the two nodes that
// exist.
void fit_quadratic(const Mesh& mesh, const Side& lower, const Side& upper, NodeAxis& axis) {
  const bool has_lower = lower.neighbour_material != kNone;
  const bool has_upper = upper.neighbour_material != kNone;
  const double below = has_lower ? lower.neighbour_distance / lower.distance : 1;
  const double above = has_upper ? upper.neighbour_distance / upper.distance : 1;
  if ((has_lower || reflects(mesh, lower)) && (has_upper || reflects(mesh, upper))) {
    const double common = 2 * (below + above + 1);
    axis.curvature[0] = has_lower ? 1 / (common * (below + 1)) : 0;
    axis.curvature[1] = has_upper ? 1 / (common * (above + 1)) : 0;
    axis.slope[0] = -(2 * above + 1) * axis.curvature[0];
    axis.slope[1] = (2 * below + 1) * axis.curvature[1];
  } else {
    axis.slope[0] = has_lower ? -1 / (below + 1) : 0;
    axis.slope[1] = has_upper ? 1 / (above + 1) : 0;
  }
}

NodeSide::Kind kind_of(const Side& side) {
  if (side.neighbour_material == kNone) return NodeSide::Kind::kBoundary;
  return side.joins_itself ? NodeSide::Kind::kJoinsItself : NodeSide::Kind::kInner;
}

void store(const Matrix& matrix, std::size_t index, std::vector<double>& table) {
  double* values = table.data() + index * matrix.size() * matrix.size();
  for (int from = 0; from < matrix.size(); ++from) {
    for (int to = 0; to < matrix.size(); ++to) *values++ = matrix(to, from);
  }
}

}  // namespace

int Responses::slab_number(const Slab& slab) {
  return slab_numbers_.number(slab, [&] { slabs_.push_back(slab); });
}

int Responses::joint_number(const Cell& cell, const Side& side, Form form) {
  // Faces whose factors are all 1 need not be told apart.
  const auto marked = [&](int material, int face) {
    if (face == kNone) return kNone;
    const std::size_t groups = mesh_.model().groups;
    const auto factors = std::span(mesh_.materials()[material].discontinuity).subspan(face * groups, groups);
    return std::ranges::count(factors, 1.0) == std::ssize(factors) ? kNone : face;
  };
  Joint joint{slab_number({form, cell.material, side.distance}), marked(cell.material, side.face), kNone,
              kNone, side.boundary};
  if (side.neighbour_material != kNone) {
    joint.other_slab = slab_number({form, side.neighbour_material, side.neighbour_distance});
    joint.other_face = marked(side.neighbour_material, side.neighbour_face);
    joint.boundary = kNone;
  }
  return joint_numbers_.number(joint, [&] { joints_.push_back(joint); });
}

Responses::Responses(const Mesh& mesh) : mesh_(mesh), nodes_(mesh.kinds()) {
  const NodalShape shape = NodalShape::of(mesh.sides());
  for (std::int64_t kind = 0; kind < mesh.kinds(); ++kind) {
    const Cell cell = mesh.cell_of_kind(kind);
    if (cell.material == kNone) continue;
    Node& node = nodes_[kind];
    node.volume = cell.volume;
    for (int index = 0; index < mesh.sides(); ++index) {
      const Side& side = cell.sides[index];
      const bool on_axis = index < 2 * shape.axes;
      node.sides[index] = {joint_number(cell, side, on_axis ? Form::kLine : Form::kTriangleMean),
                           on_axis ? kNone : joint_number(cell, side, Form::kTriangleTilt), kind_of(side),
                           side.area};
    }
    for (int axis = 0; axis < shape.axes; ++axis) {
      node.axes[axis].response = joints_[node.sides[2 * axis].face].slab;
      fit_quadratic(mesh, cell.sides[2 * axis], cell.sides[2 * axis + 1], node.axes[axis]);
    }
    if (shape.tilts == 0) continue;
    node.axes[1].response = joints_[node.sides[2].face].slab;
    node.axes[2].response = joints_[node.sides[2].tilt_face].slab;
  }
  const std::size_t groups = mesh.model().groups;
  resistances_.resize(slabs_.size());
  node_matrices_.resize(3 * slabs_.size() * groups * groups);
  face_matrices_.resize(2 * joints_.size() * groups * groups);
}

void Responses::evaluate(const Device& host, double lambda) {
  const bool worth_threads = node_matrices_.size() * mesh_.model().groups > 20'000;
  const Device device = Device::cpu(worth_threads ? host.threads() : 1);
  for_each_task(device, std::ssize(slabs_), [&](std::int64_t index, int) { evaluate_slab(index, lambda); });
  for_each_task(device, std::ssize(joints_), [&](std::int64_t index, int) { evaluate_joint(index); });
}

void Responses::evaluate_slab(std::size_t index, double lambda) {
  const auto [form, number, distance] = slabs_[index];
  const Material& material = mesh_.materials()[number];
  NodeResponse response = form == Form::kLine
                              ? line_response(material, distance, lambda)
                              : triangle_response(material, distance, lambda, form == Form::kTriangleTilt);
  for (std::size_t shape = 0; shape < 3; ++shape)
    store(response.shapes[shape], 3 * index + shape, node_matrices_);
  resistances_[index] = std::move(response.resistance);
}

// Discontinuity factors act on the flux, and in the adjoint equation on the current instead.
std::vector<double> Responses::factors(int slab, int face, bool of_current) const {
  const int groups = mesh_.model().groups;
  if (face == kNone || of_current != mesh_.model().adjoint) return std::vector<double>(groups, 1);
  const auto first = mesh_.materials()[slabs_[slab].material].discontinuity.begin() + face * groups;
  return {first, first + groups};
}

void Responses::evaluate_joint(std::size_t index) {
  const Joint& joint = joints_[index];
  const auto resistance = [&](int slab, int face) {
    Matrix matrix = resistances_[slab];
    matrix.scale_rows(factors(slab, face, false));
    matrix.scale_columns(factors(slab, face, true));
    return matrix;
  };
  Matrix total = resistance(joint.slab, joint.face);
  std::vector<double> weights = factors(joint.slab, joint.face, false);
  if (joint.other_slab != kNone) {
    total.add(resistance(joint.other_slab, joint.other_face));
  } else {
    // Each group's condition, current = ratio * flux, is scaled so that neither 0 nor infinity is a problem.
    const std::vector<double>& ratios = mesh_.model().boundaries[joint.boundary].ratio;
    std::vector<double> shares = ratios;
    for (double& share : shares) share = 1 / (1 + 1 / share);
    total.scale_rows(shares);
    for (int g = 0; g < total.size(); ++g) {
      total(g, g) += 1 / (1 + ratios[g]);
      weights[g] *= shares[g];
    }
  }
  Matrix own = std::move(total).inverse();
  own.scale_rows(factors(joint.slab, joint.face, true));
  if (joint.other_slab != kNone) {
    Matrix other = own;
    other.scale_columns(factors(joint.other_slab, joint.other_face, false));
    store(other, 2 * index + 1, face_matrices_);
  }
  own.scale_columns(weights);
  store(own, 2 * index, face_matrices_);
}

}  // namespace isobit::reactor
