#pragma once

#include <filesystem>
#include <string>

#include "isobit/compute/field.hpp"
#include "isobit/flow/mesh.hpp"
#include "isobit/io/setting.hpp"

namespace isobit::advection {

/// Cell averages in a file, with the grid's shape and order.
struct StartingArray {
  std::filesystem::path path;
  std::string variable;

  /// Reads { file = ..., variable = ... }, and checks the array's shape.
  static StartingArray named_by(const Setting& table, const flow::Domain& domain);

  /// Reads the field's slab. Gaps become NaN.
  void load(Field<double>& values) const;
};

}  // namespace isobit::advection
