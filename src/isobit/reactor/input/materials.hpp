#pragma once

#include <string>
#include <vector>

#include "isobit/reactor/input/maps.hpp"
#include "isobit/reactor/model/material.hpp"

namespace isobit::reactor {

struct Materials {
  Names names;
  std::vector<Material> plain;
  /// With a rod in them. One that says nothing of rods stays as it is.
  std::vector<Material> rodded;
  std::vector<bool> takes_rods;
  /// As in Model.
  std::vector<double> decay;
  std::string lacks_families;
  /// Choices made in reading other programs' files.
  std::vector<std::string> notes;
};

/// The materials of a case in the state that its [feedback] gives.
Materials read_materials(const Setting& root);

}  // namespace isobit::reactor
