#pragma once

#include <string>
#include <vector>

#include "isobit/io/setting.hpp"

namespace isobit::surface {

/// Such as "O2(g) + 2 * -> 2 O*", with each term as often as its coefficient says, and without `*` or `(g)`.
struct Equation {
  struct Side {
    std::vector<std::string> surface;  ///< an empty name is an empty site
    std::vector<std::string> gas;
  };
  Side left;
  Side right;
  bool reversible = false;
};

inline constexpr int kMostTerms = 32;

Equation read_equation(const Setting& setting);

}  // namespace isobit::surface
