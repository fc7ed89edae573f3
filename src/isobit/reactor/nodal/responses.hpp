#pragma once

#include <vector>

#include "isobit/compute/device.hpp"
#include "isobit/reactor/mesh/catalogue.hpp"
#include "isobit/reactor/mesh/mesh.hpp"
#include "isobit/reactor/nodal/nodal_view.hpp"

namespace isobit::reactor {

/// The exact multigroup response of each different node and face, as NodalView lays them out.
class Responses {
 public:
  explicit Responses(const Mesh& mesh);

  /// By kind of cell.
  const std::vector<Node>& nodes() const { return nodes_; }
  void evaluate(const Device& host, double lambda);
  const std::vector<double>& node_matrices() const { return node_matrices_; }
  const std::vector<double>& face_matrices() const { return face_matrices_; }

 private:
  enum class Form : std::uint8_t { kLine, kTriangleMean, kTriangleTilt };
  /// A material from a node's centre to its side.
  struct Slab {
    Form form;
    int material;
    double distance;
    friend auto operator<=>(const Slab&, const Slab&) = default;
  };
  /// Two slabs with the faces of their regions that they end on, or one and its boundary.
  struct Joint {
    int slab;
    int face;
    int other_slab;
    int other_face;
    int boundary;
    friend auto operator<=>(const Joint&, const Joint&) = default;
  };

  int slab_number(const Slab& slab);
  int joint_number(const Cell& cell, const Side& side, Form form);
  void evaluate_slab(std::size_t index, double lambda);
  void evaluate_joint(std::size_t index);
  std::vector<double> factors(int slab, int face, bool of_current) const;

  const Mesh& mesh_;
  std::vector<Node> nodes_;
  std::vector<Slab> slabs_;
  std::vector<Joint> joints_;
  Catalogue<Slab> slab_numbers_;
  Catalogue<Joint> joint_numbers_;
  /// By slab: the fall in surface flux for a unit of outward current.
  std::vector<Matrix> resistances_;
  std::vector<double> node_matrices_;
  std::vector<double> face_matrices_;
};

}  // namespace isobit::reactor
