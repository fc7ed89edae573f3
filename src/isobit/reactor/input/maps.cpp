#include "isobit/reactor/input/maps.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isobit/formula/suggestion.hpp"
#include "isobit/io/words.hpp"
#include "isobit/reactor/model/model.hpp"

namespace isobit::reactor {

Names names_of(const std::vector<Setting>& entries) {
  Names names;
  for (const Setting& entry : entries) {
    if (entry.name() == "." || words_of(entry.name()).size() != 1 ||
        entry.name().find(' ') != std::string::npos) {
      entry.fail(R"(a name that maps use must be one word, and not ".")");
    }
    names.emplace(entry.name(), static_cast<int>(names.size()));
  }
  return names;
}

int number_of(const Names& names, const std::string& name, const char* what, const Setting& where,
              int lines_down) {
  const auto found = names.find(name);
  if (found != names.end()) return found->second;
  std::vector<std::string> known;
  for (const auto& [other, number] : names) known.push_back(other);
  where.fail(fmt::format("there is no {} \"{}\"; {}", what, name, suggestion(name, known)), lines_down);
}

RegionMap read_map(const Setting& map, const Names& names, const char* what, int columns, int rows) {
  const std::vector<std::string_view> lines = lines_of(map.text());
  const char* expected = columns > 0 ? "the geometry has" : "the first row has";
  std::vector<std::vector<int>> picture;
  for (int line = 0; line < std::ssize(lines); ++line) {
    const std::vector<std::string_view> words = words_of(lines[line]);
    if (words.empty()) continue;
    if (columns == 0) columns = static_cast<int>(words.size());
    if (std::ssize(words) != columns) {
      map.fail(
          fmt::format(
              R"(this row has {} entries, but {} {}; give every row {}, with "." where there is nothing)",
              words.size(), expected, columns, columns),
          line);
    }
    std::vector<int>& row = picture.emplace_back();
    for (const std::string_view word : words) {
      row.push_back(word == "." ? kNone : number_of(names, std::string(word), what, map, line));
    }
  }
  if (picture.empty()) map.fail("is empty; write one row of names for each row of regions");
  if (rows > 0 && std::ssize(picture) != rows) {
    map.fail(fmt::format("has {} rows, but the geometry has {}; add or remove rows", picture.size(), rows));
  }
  RegionMap result{columns, static_cast<int>(picture.size())};
  std::ranges::reverse(picture);
  for (const std::vector<int>& row : picture)
    result.entries.insert(result.entries.end(), row.begin(), row.end());
  return result;
}

}  // namespace isobit::reactor
