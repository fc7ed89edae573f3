#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "isobit/surface/model/model.hpp"

namespace isobit::surface {

/// The energy of a model's clusters around one step, on an endless lattice that holds nothing else.
class LoneEnergy {
 public:
  /// The model's clusters must stay as they are.
  explicit LoneEnergy(const Model& model);

  /// After the step, less before it.
  double change(const std::vector<Term>& terms) const;

 private:
  double before(const std::vector<Term>& terms) const;

  struct Use {
    const Figure* figure;
    Cell cell;
    /// The `species_in` its terms.
    std::uint64_t species;
  };

  /// By a site of the unit cell and what it holds: the figures that need this, with the cell where they do.
  std::map<std::tuple<int, State, Pose>, std::vector<Use>> uses_;
};

}  // namespace isobit::surface
