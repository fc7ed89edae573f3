#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "isobit/reactor/input/maps.hpp"
#include "isobit/reactor/model/timeline.hpp"

namespace isobit::reactor {

class MaterialReader;

struct Materials {
  Names names;
  /// One that says nothing of rods stays as it is with a rod in it.
  MaterialSet set;
  std::vector<bool> takes_rods;
  /// As in Model.
  std::vector<double> decay;
  std::string lacks_families;
  bool has_beta = true;
  std::string lacks_velocity;
  /// Choices made in reading other programs' files.
  std::vector<std::string> notes;
  std::shared_ptr<const MaterialReader> reader;

  /// Whether any material changes with a feedback quantity.
  bool follows(const std::string& quantity) const;
  /// The materials with one more unit of a quantity's changes, however negative that leaves them.
  MaterialSet raised(const std::string& quantity) const;
  /// Timeline::set_materials for these quantities.
  std::function<void(const std::vector<double>&, MaterialSet&)> setter(
      std::vector<std::string> quantities) const;
};

/// The materials of a case in the state that its [feedback] gives.
Materials read_materials(const Setting& root);

bool has_square_root_law(const Setting& feedback);

}  // namespace isobit::reactor
