#pragma once

#include <string>
#include <vector>

#include "isobit/io/setting.hpp"
#include "isobit/reactor/model/model.hpp"

namespace isobit::reactor {

/// The core that a case describes. What the user should know is added to `warnings`.
Model read_model(const Setting& root, std::vector<std::string>& warnings);

}  // namespace isobit::reactor
