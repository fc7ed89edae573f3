#pragma once

#include <string>
#include <vector>

#include "isobit/io/setting.hpp"
#include "isobit/surface/model/pattern.hpp"
#include "isobit/surface/reading/equation.hpp"

namespace isobit::surface {

/// `keys`, and those that say where a pattern's sites lie.
std::vector<std::string> with_shape_keys(std::vector<std::string> keys);

/// A table's `site_types`, one for each of `count` sites.
std::vector<int> read_site_types(const Setting& table, const Lattice& lattice, std::size_t count);

/// The sites that a table's `cells` and `site_types` name.
std::vector<Place> read_places(const Setting& table, const Lattice& lattice, std::size_t count);

/// The molecules of one side of an equation, whose species the model must have.
std::vector<Molecule> molecules_of(const Equation::Side& side, const Model& model, const Setting& where);

/// Lays the patterns of reactions, clusters and seeds on a model's lattice.
class PatternReader {
 public:
  /// With `skips`, a pattern that fits nowhere draws a caution instead of an error.
  PatternReader(Model& model, bool skips) : model_(&model), placer_(model), skips_(skips) {}

  /// Each placement has the weight of its orderings. `text` holds the terms, which have `sites` sites.
  std::vector<Placement> read(const Setting& table, const Setting& text, int sites,
                              std::vector<Molecule> before, std::vector<Molecule> after);

  /// Refuses terms that reach too far, or round the lattice.
  void require_room(const Setting& where, const std::vector<Term>& terms) const;

  Placer& placer() { return placer_; }

 private:
  Model* model_;
  Placer placer_;
  bool skips_;
};

}  // namespace isobit::surface
