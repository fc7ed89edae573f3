#pragma once

#include <vector>

#include "isobit/compute/device.hpp"
#include "isobit/reactor/mesh/catalogue.hpp"
#include "isobit/reactor/mesh/mesh.hpp"
#include "isobit/reactor/nodal/nodal_view.hpp"
#include "isobit/reactor/nodal/node_response.hpp"

namespace isobit::reactor {

/// The exact multigroup response of each different node and face, as NodalView lays them out.
class Responses {
 public:
  explicit Responses(const Mesh& mesh);

  /// Follows a change that Mesh::set_state made; `same_kinds` is what that returned. Returns whether the
  /// nodes have changed.
  bool follow(bool same_kinds);
  /// By kind of cell.
  const std::vector<Node>& nodes() const { return nodes_; }
  /// The matrices of all responses, then those of all faces, and then each response's excess of fission.
  std::vector<double> evaluate(const Device& host, double lambda);
  std::size_t first_face() const { return 3 * slabs_.size() * matrix_size(); }
  std::size_t first_excess() const { return first_face() + 2 * joints_.size() * matrix_size(); }
  /// About the largest relative change in a matrix for a unit change in lambda.
  double sensitivity() const;

 private:
  enum class Form : std::uint8_t { kLine, kTriangleMean, kTriangleTilt };
  /// A material from a node's centre to its side.
  struct Slab {
    Form form;
    int material;
    double distance;
    /// Whether any node has it now. Slabs keep their numbers as a mesh changes.
    bool is_used = true;
    /// The response is kept while the constants that it came from stay the same.
    std::vector<double> diffusion;
    Matrix losses;
    NodeResponse response;
    double excess = 0;
  };
  /// Two slabs with the faces of their regions that they end on, or one and its boundary.
  struct Joint {
    int slab;
    int face;
    int other_slab;
    int other_face;
    int boundary;
  };

  std::size_t matrix_size() const {
    return static_cast<std::size_t>(mesh_.model().groups) * mesh_.model().groups;
  }
  void find_nodes();
  int slab_number(Form form, int material, double distance);
  int joint_number(const Cell& cell, const Side& side, Form form);
  void evaluate_slab(Slab& slab, double lambda, double* matrices) const;
  void evaluate_joint(const Joint& joint, double* matrices) const;
  std::span<const double> factors(int slab, int face, bool of_current) const;

  const Mesh& mesh_;
  /// How far the flux may bend from a node's centre to its side, in radians.
  double most_phase_;
  /// Whether the nodes depend on the materials' diffusion coefficients.
  bool has_contrast_ = false;
  std::vector<Node> nodes_;
  std::vector<Slab> slabs_;
  std::vector<Joint> joints_;
  Catalogue slab_numbers_;
  Catalogue joint_numbers_;
};

}  // namespace isobit::reactor
