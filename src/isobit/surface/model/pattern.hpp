#pragma once

#include <map>
#include <optional>
#include <vector>

#include "isobit/surface/model/model.hpp"
#include "isobit/surface/model/shape.hpp"

namespace isobit::surface {

/// What stands on some of a pattern's sites: a molecule with its feet in order, or one empty site.
struct Molecule {
  State state = kEmpty;
  std::vector<int> sites;
};

/// A reaction's or a cluster's sites as a user describes them. One with no molecule may hold anything.
struct Pattern {
  Shape shape;
  std::vector<Molecule> before;
  std::vector<Molecule> after;
};

/// Turns patterns into placements, and adds the poses that they need to a model.
class Placer {
 public:
  explicit Placer(Model& model);

  /// All the ways in which a pattern lies on the lattice, up to shifts by whole cells. Each has the weight of
  /// the orderings of the pattern's sites that give it. Nothing once the patterns so far are too much work.
  std::optional<std::vector<Placement>> placements_of(const Pattern& pattern);

  /// A pattern's terms with its sites at `places`, in the order of its sites.
  std::vector<Term> terms_at(const Pattern& pattern, const std::vector<Place>& places);

 private:
  Pose pose_of(const Molecule& molecule, int site, const std::vector<Place>& places);

  Model* model_;
  ShapeFitter fitter_;
  std::map<Stance, Pose> poses_;
};

/// Terms in a form that is the same for all that make the same change: sorted, with the first in cell 0.
std::vector<Term> normal_form(std::vector<Term> terms);

/// The terms as they are seen from another cell.
std::vector<Term> seen_from(std::vector<Term> terms, Cell cell);

/// The terms of the step that undoes these. They stay in normal form.
std::vector<Term> reversed(std::vector<Term> terms);

/// Whether two of the terms stand on one site of a small periodic lattice.
bool meets_itself(const std::vector<Term>& terms, const Lattice& lattice);

}  // namespace isobit::surface
