#include "isobit/formula/suggestion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <span>

namespace isobit {
namespace {

// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<std::size_t> two_above(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(two_above, above);
    std::swap(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view unknown, const std::vector<std::string>& known) {
  if (known.empty()) return "none is defined";
  constexpr std::size_t kLongestName = 64;
  const auto distance = [&](std::string_view name) {
    return edit_distance(unknown.substr(0, kLongestName), name.substr(0, kLongestName));
  };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (2 * distance(nearest) <= std::max(unknown.size(), nearest.size())) {
    return fmt::format("did you mean \"{}\"?", nearest);
  }
  constexpr std::size_t kMostListed = 30;
  const auto listed = std::span(known).first(std::min(known.size(), kMostListed));
  return fmt::format("use one of: {}{}", fmt::join(listed, ", "), known.size() > kMostListed ? ", ..." : "");
}

}  // namespace isobit
