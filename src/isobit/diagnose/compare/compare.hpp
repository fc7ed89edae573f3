#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "isobit/diagnose/compare/tally.hpp"
#include "isobit/io/arrays/array_file.hpp"
#include "isobit/io/value.hpp"

namespace isobit::diagnose {

struct CompareOptions {
  Tolerance tolerance;
  /// Shell patterns for the names of files and arrays to leave out.
  std::vector<std::string> ignored;
  /// 4 or 8 to read binary files of no known format as floats of that size; 0 compares their bytes.
  int raw_bytes = 0;
  /// Leaves out programs and object files in folders.
  bool skip_builds = false;
};

/// One array, column, attribute or file of the two sides.
struct ArrayComparison {
  std::string name;
  std::string type;
  /// Turns a position into an index. Absent in a text, where positions are lines.
  std::optional<Shape> shape;
  Tally tally;
  /// Why the sides cannot be equal whatever their values: a shape, or being on one side only.
  std::string mismatch;
  /// The value of a time coordinate or column at the first difference.
  std::optional<double> first_time;

  bool equal() const { return mismatch.empty() && tally.differing == 0; }
  bool passes() const { return mismatch.empty() && tally.within_tolerance(); }
};

struct SettingDifference {
  std::string key, left, right;
};

struct Comparison {
  std::deque<ArrayComparison> arrays;
  /// Remarks, which do not decide the outcome. Neither do the settings.
  std::vector<std::string> notes;
  bool are_isobit_runs = false;
  std::vector<SettingDifference> settings;

  bool equal() const;
  bool passes() const;
  /// The array that differs at the earliest output time, or null.
  const ArrayComparison* earliest() const;
};

/// Compares two files or two folders, reading a little at a time. Throws InputError.
Comparison compare(const std::filesystem::path& left, const std::filesystem::path& right,
                   const CompareOptions& options);

/// Whether it is a program or an object file.
bool is_built_file(const std::filesystem::path& path);

std::string to_text(const Comparison& comparison);
Value to_value(const Comparison& comparison);

}  // namespace isobit::diagnose
