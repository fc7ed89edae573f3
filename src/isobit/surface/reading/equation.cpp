#include "isobit/surface/reading/equation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <string_view>

#include "isobit/io/words.hpp"

namespace isobit::surface {
namespace {

constexpr int kUnplaced = -1;

// Takes "2" from "2 O*" or "2O*", but not from a name such as "1-butene*".
int take_coefficient(const Setting& setting, std::string_view& term) {
  const std::size_t digits = term.find_first_not_of("0123456789");
  if (digits == 0 || digits == std::string_view::npos) return 1;
  const auto next = static_cast<unsigned char>(term[digits]);
  if (next != '*' && next != '?' && std::isalpha(next) == 0 && std::isspace(next) == 0) return 1;
  int count = 0;
  const std::string_view number = term.substr(0, digits);
  std::from_chars(number.data(), number.data() + number.size(), count);
  if (count < 1 || count > kMostTerms)
    setting.fail(fmt::format("the coefficient of \"{}\" must be from 1 to {}", term, kMostTerms));
  term = trimmed(term.substr(digits));
  return count;
}

// Takes "[3, 1]" from "CO**[3, 1]".
std::vector<int> take_sites(const Setting& setting, std::string_view& term) {
  const std::size_t open = term.rfind('[');
  if (!term.ends_with(']') || open == std::string_view::npos) return {};
  std::vector<int> sites = site_numbers(term.substr(open + 1, term.size() - open - 2), ',', kMostTerms);
  if (sites.empty()) setting.fail(fmt::format("in \"{}\", write the sites of its feet as in [3, 1]", term));
  term = trimmed(term.substr(0, open));
  return sites;
}

void add_term(const Setting& setting, std::string_view term, Equation::Side& side) {
  if (term.empty()) setting.fail("a term is missing beside a + or the arrow; an empty site is written *");
  const int count = take_coefficient(setting, term);
  const std::vector<int> sites = take_sites(setting, term);
  const bool is_gas = term.ends_with("(g)");
  const SpeciesName species = split_stars(term);
  if (!is_gas && species.feet == 0 && term != kWildcard) {
    setting.fail(
        fmt::format("\"{0}\" must end in * if it is on the surface, or in (g) if it is a gas", term));
  }
  const std::string_view name = trimmed(is_gas ? term.substr(0, term.size() - 3) : species.name);
  if (!is_plain_name(name) && term != kWildcard && term != "*") {
    setting.fail(
        fmt::format("\"{}\" is not one species; join terms with +, and give whole coefficients", term));
  }
  const int feet = is_gas ? 0 : std::max(species.feet, 1);
  if (!sites.empty() && (std::ssize(sites) != feet || count > 1))
    setting.fail(fmt::format("\"{}\" needs one site in [ ] for each of its stars, and no coefficient", term));
  side.site_count += count * feet;
  if (side.site_count > kMostTerms || side.gas.size() > kMostTerms)
    setting.fail(fmt::format("a pattern may have {} sites at most, and as many gases", kMostTerms));
  if (is_gas) {
    side.gas.insert(side.gas.end(), count, std::string(name));
  } else {
    side.surface.insert(side.surface.end(), count,
                        {std::string(name), sites.empty() ? std::vector(feet, kUnplaced) : sites});
  }
}

// Terms that name no sites take the free ones from left to right.
void deal_sites(const Setting& setting, Equation::Side& side) {
  std::vector<bool> taken(side.site_count);
  for (const Equation::Adsorbate& adsorbate : side.surface) {
    for (const int site : adsorbate.sites) {
      if (site == kUnplaced) continue;
      if (site >= side.site_count || taken[site]) {
        setting.fail(fmt::format("site {} is named twice, or is not among the {} sites of its side", site + 1,
                                 side.site_count));
      }
      taken[site] = true;
    }
  }
  int next = 0;
  for (Equation::Adsorbate& adsorbate : side.surface) {
    for (int& site : adsorbate.sites) {
      if (site != kUnplaced) continue;
      while (taken[next]) ++next;
      site = next++;
    }
  }
}

}  // namespace

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.find_first_of(" \t\r\n*<>+") == std::string_view::npos && name != kWildcard &&
         name.find("(g)") == std::string_view::npos && name.find('.') != 1;
}

SpeciesName split_stars(std::string_view text) {
  const std::size_t length = text.find_last_not_of('*') + 1;
  return {text.substr(0, length),
          static_cast<int>(std::min<std::size_t>(text.size() - length, kMostTerms + 1))};
}

std::vector<int> site_numbers(std::string_view text, char separator, int count) {
  std::vector<int> sites;
  while (true) {
    const std::size_t end = text.find(separator);
    const std::string_view word = trimmed(text.substr(0, end));
    int number = 0;
    const char* last = std::from_chars(word.data(), word.data() + word.size(), number).ptr;
    if (last != word.data() + word.size() || number < 1 || number > count) return {};
    sites.push_back(number - 1);
    if (end == std::string_view::npos) return sites;
    text.remove_prefix(end + 1);
  }
}

Equation::Side read_side(const Setting& setting, std::string_view text) {
  Equation::Side side;
  for (std::size_t plus = 0; plus != std::string_view::npos; text.remove_prefix(plus + 1)) {
    plus = text.find('+');
    add_term(setting, trimmed(text.substr(0, plus)), side);
  }
  deal_sites(setting, side);
  return side;
}

Equation read_equation(const Setting& setting) {
  // The reversible ones come first, and the longer before those that they contain.
  constexpr std::array<std::string_view, 9> kArrows{"<-->", "<->", "<=>", "\u21CC", "\u2194",
                                                    "-->",  "->",  "=>",  "\u2192"};
  constexpr std::size_t kReversibleArrows = 5;
  const std::string_view text = setting.text();
  for (std::size_t arrow = 0; arrow < kArrows.size(); ++arrow) {
    const std::size_t at = text.find(kArrows[arrow]);
    if (at == std::string_view::npos) continue;
    Equation equation{read_side(setting, text.substr(0, at)),
                      read_side(setting, text.substr(at + kArrows[arrow].size())), arrow < kReversibleArrows};
    const int left = equation.left.site_count;
    const int right = equation.right.site_count;
    if (left != right || left == 0) {
      setting.fail(
          fmt::format("there are {} sites on the left and {} on the right; write each site on both sides, an "
                      "empty one as *",
                      left, right));
    }
    return equation;
  }
  setting.fail(R"(there is no arrow; write it as in "CO(g) + * -> CO*", or with <-> for both ways)");
}

}  // namespace isobit::surface
