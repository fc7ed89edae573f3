#pragma once

#include <array>

#include "isobit/compute/buffer.hpp"
#include "isobit/reactor/nodal/responses.hpp"

namespace isobit::reactor {

/// The responses on a device, for an eigenvalue that is still settling. With many groups they cost more than
/// the rest of an iteration, so a line through the last two evaluations stands in while it is close enough.
class ResponseTable {
 public:
  ResponseTable(const Device& device, const Mesh& mesh);

  /// Follows a change that Mesh::set_state made; `same_kinds` is what that returned.
  void follow(bool same_kinds);
  /// Returns about the relative error of the matrices, which is at most `allowed`.
  double update(double lambda, double allowed);

  const Node* nodes() const { return nodes_.data(); }
  const double* responses() const { return matrices_.data(); }
  const double* faces() const { return part(responses_.first_face()); }
  const double* excesses() const { return part(responses_.first_excess()); }

 private:
  const double* part(std::size_t first) const {
    return first < matrices_.size() ? responses() + first : nullptr;
  }

  struct Evaluation {
    double lambda = 0;
    std::vector<double> matrices;
  };

  Responses responses_;
  /// The newest first. Those that are missing have no matrices.
  std::array<Evaluation, 2> known_;
  double sensitivity_ = 0;
  bool holds_newest_ = false;
  Buffer<Node> nodes_;
  Buffer<double> matrices_;
};

}  // namespace isobit::reactor
