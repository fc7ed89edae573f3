#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "isobit/io/setting.hpp"

namespace isobit::reactor {

/// The numbers of the names that a map may use.
using Names = std::map<std::string, int, std::less<>>;

Names names_of(const std::vector<Setting>& entries);
/// The number of a name. `what` is "material" or "bank"; `lines_down` is as in Setting::fail.
int number_of(const Names& names, const std::string& name, const char* what, const Setting& where,
              int lines_down = 0);

struct RegionMap {
  int columns = 0;
  int rows = 0;
  std::vector<int> entries;  ///< from the lowest row; kNone for a "."
};

/// Reads a map written like a picture. A size of 0 is taken from the map itself.
RegionMap read_map(const Setting& map, const Names& names, const char* what, int columns, int rows);

}  // namespace isobit::reactor
