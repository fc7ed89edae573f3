#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isobit/io/setting.hpp"

namespace isobit::surface {

inline constexpr int kMostTerms = 32;
/// Of reactions, of clusters and of interactions.
inline constexpr std::size_t kMostPatterns = 16384;
/// A site that may hold anything.
inline constexpr std::string_view kWildcard = "?";

/// Such as "O2(g) + 2 * -> 2 O*", with each term as often as its coefficient says, and without `*` or `(g)`.
struct Equation {
  struct Adsorbate {
    std::string name;        ///< an empty name is an empty site
    std::vector<int> sites;  ///< of the pattern, from 0, one for each star
  };
  struct Side {
    std::vector<Adsorbate> surface;
    std::vector<std::string> gas;
    int site_count = 0;
  };
  Side left;
  Side right;
  bool reversible = false;
};

Equation read_equation(const Setting& setting);

/// Terms joined by +, which stand in `setting`.
Equation::Side read_side(const Setting& setting, std::string_view text);

struct SpeciesName {
  std::string_view name;
  int feet = 0;
};

/// "CO**" is CO with two feet.
SpeciesName split_stars(std::string_view text);

/// Whether a species or a gas of this name can stand in an equation.
bool is_plain_name(std::string_view name);

/// The sites of a text such as "1-2-3", from 0. Nothing unless all are from 1 to `count`.
std::vector<int> site_numbers(std::string_view text, char separator, int count);

}  // namespace isobit::surface
