#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "isobit/reactor/model/material.hpp"

namespace isobit::reactor {

/// A value that is linear in time between points. It jumps at the first one, and where a time is repeated.
struct Curve {
  double initial = 0;
  std::vector<double> times;
  std::vector<double> values;

  /// At a jump, the value before it.
  double at(double time) const;
};

/// Each material without and with a rod in it. A model without rods has none of the latter.
struct MaterialSet {
  std::vector<Material> plain;
  std::vector<Material> rodded;
};

/// Fuel that keeps all its heat, and whose constants follow its temperature cell by cell.
struct Heating {
  double capacity = 0;  ///< J per cm^3 and K
  double kelvin = 0;    ///< at the start
  bool square_root = false;
  /// The initial materials with the temperature, or its square root, raised by 1.
  MaterialSet warmer;
};

/// How a core changes after time 0.
struct Timeline {
  /// Bank::position, by bank.
  std::vector<Curve> positions;
  /// The values of feedback quantities, and a function that changes a set of materials to suit them.
  std::vector<Curve> quantities;
  std::function<void(const std::vector<double>&, MaterialSet&)> set_materials;
  std::optional<Heating> heating;

  /// The times of all points, in order.
  std::vector<double> breaks() const;
};

std::vector<double> values_at(const std::vector<Curve>& curves, double time);

}  // namespace isobit::reactor
