#pragma once

#include "isobit/io/arrays/array_file.hpp"
#include "isobit/io/setting.hpp"

namespace isobit::flow {

struct NamedArray {
  std::unique_ptr<ArrayFile> file;
  const ArrayInfo* array;
};

/// The array of numbers that a table's `file` and `variable` name. Without a `variable`, it is the file's
/// only array, or the only one whose name or standard name in lower case is among `usual_names`.
NamedArray open_named_array(const Setting& table, const std::vector<std::string>& usual_names);

/// An attribute's text as `folded` leaves it, or empty.
std::string text_attribute(const ArrayInfo* array, std::string_view key);

}  // namespace isobit::flow
