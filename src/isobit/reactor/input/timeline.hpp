#pragma once

#include "isobit/reactor/input/materials.hpp"
#include "isobit/reactor/model/model.hpp"

namespace isobit::reactor {

/// The changes that a case's [transient] makes to its model.
Timeline read_timeline(const Setting& root, const Materials& materials, const Model& model);

}  // namespace isobit::reactor
