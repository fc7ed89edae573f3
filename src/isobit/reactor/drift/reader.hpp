#pragma once

#include <memory>

#include "isobit/io/setting.hpp"
#include "isobit/reactor/model/model.hpp"

namespace isobit::reactor {

/// The case's [flow] for a model that is otherwise complete; null if the fuel is at rest.
std::shared_ptr<const FuelFlow> read_fuel_flow(const Setting& root, const Model& model);

}  // namespace isobit::reactor
