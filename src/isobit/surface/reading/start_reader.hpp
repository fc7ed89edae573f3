#pragma once

#include "isobit/io/setting.hpp"
#include "isobit/surface/observing/start.hpp"

namespace isobit::surface {

/// Reads `[start]`. Its `molecules` go into the model, as do the species of an earlier result.
Start read_start(const Setting& table, Model& model);

}  // namespace isobit::surface
