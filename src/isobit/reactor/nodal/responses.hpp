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
  explicit Responses(const Mesh& mesh) : mesh_(mesh) { find_nodes(); }

  /// Follows a change in the mesh's kinds of cell.
  void find_nodes();
  /// By kind of cell.
  const std::vector<Node>& nodes() const { return nodes_; }
  /// The matrices of all responses, followed from `first_face` on by those of all faces.
  std::vector<double> evaluate(const Device& host, double lambda);
  std::size_t first_face() const { return 3 * slabs_.size() * matrix_size(); }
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
  int slab_number(Form form, int material, double distance);
  int joint_number(const Cell& cell, const Side& side, Form form);
  void evaluate_slab(Slab& slab, double lambda, double* matrices) const;
  void evaluate_joint(const Joint& joint, double* matrices) const;
  std::span<const double> factors(int slab, int face, bool of_current) const;

  const Mesh& mesh_;
  std::vector<Node> nodes_;
  std::vector<Slab> slabs_;
  std::vector<Joint> joints_;
  Catalogue slab_numbers_;
  Catalogue joint_numbers_;
};

}  // namespace isobit::reactor
