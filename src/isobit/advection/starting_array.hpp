#pragma once

#include <filesystem>
#include <string>

#include "isobit/compute/buffer.hpp"
#include "isobit/flow/mesh.hpp"
#include "isobit/io/setting.hpp"

namespace isobit::advection {

/// Cell averages in a file, with the grid's shape and order.
struct StartingArray {
  std::filesystem::path path;
  std::string variable;

  /// Reads { file = ..., variable = ... }, and checks the array's shape.
  static StartingArray named_by(const Setting& table, const flow::Domain& domain);

  /// Gaps become NaN.
  void load(Buffer<double>& values) const;
};

}  // namespace isobit::advection
