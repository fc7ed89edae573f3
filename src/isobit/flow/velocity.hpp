#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "isobit/flow/mesh.hpp"
#include "isobit/flow/packing.hpp"
#include "isobit/io/setting.hpp"

namespace isobit::flow {

/// One dimension of a file's array, laid along an axis of the domain.
struct FileAxis {
  int dimension = -1;  ///< none for an axis that the domain lacks
  /// Rising, in the domain's units. Point n is item `indices[n]` of the dimension.
  std::vector<double> coordinates{0};
  std::vector<std::int64_t> indices{0};
  double period = 0;   ///< after which the axis repeats, or 0
  bool wraps = false;  ///< the points go all the way round
};

/// A component of a velocity that is read from a file, a level at a time.
struct FileComponent {
  Location location;
  std::string key;
  std::filesystem::path path;
  std::string variable;
  Packing packing;
  bool has_units = false;            ///< physical ones, and not the case's own
  std::vector<std::int64_t> corner;  ///< of the first level, in the array
  std::vector<std::int64_t> size;    ///< of a level
  std::array<FileAxis, 3> axes;
  int time_dimension = -1;
  std::vector<double> times{0};  ///< of the levels, from the start of the run; one level is steady

  [[noreturn]] void fail(const std::string& message) const {
    throw InputError(location, key + ": " + message);
  }
};

/// The velocity of a case, as plain data.
struct Velocity {
  Domain domain;
  std::array<std::variant<Formula, FileComponent>, 3> components;
  /// Stands for the first two components: u is its derivative along y, and v minus that along x.
  std::optional<Formula> stream_function;
  /// The case says, under `masked`, what points without data are. What it says is the solver's to read.
  bool allows_mask = false;
  bool bridges_gaps = false;
  /// Those of the run's time, for a result: "", "s" or "seconds since DATE".
  std::string time_units;
  /// The files have physical units, so lengths are metres.
  bool in_metres = false;

  bool moves_along(int axis) const;
  /// The most memory that a Flow holds on the device for `faces` faces along each axis.
  double device_bytes(double faces) const;
  /// The largest level of a file.
  double level_bytes() const;
};

/// Reads a [velocity] table for a run from time 0 to `end`. Opens its files, but reads only their
/// coordinates.
Velocity read_velocity(const Setting& table, const Domain& domain, double end);

}  // namespace isobit::flow
