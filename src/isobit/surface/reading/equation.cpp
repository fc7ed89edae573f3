#include "isobit/surface/reading/equation.hpp"

#include <fmt/core.h>

#include <array>
#include <cctype>
#include <charconv>
#include <string_view>

namespace isobit::surface {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kBlanks);
  return first == std::string_view::npos ? ""
                                         : text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

// Takes "2" from "2 O*" or "2O*", but not from a name such as "1-butene*".
int take_coefficient(const Setting& setting, std::string_view& term) {
  const std::size_t digits = term.find_first_not_of("0123456789");
  if (digits == 0 || digits == std::string_view::npos) return 1;
  const auto next = static_cast<unsigned char>(term[digits]);
  if (next != '*' && std::isalpha(next) == 0 && std::isspace(next) == 0) return 1;
  int count = 0;
  const std::string_view number = term.substr(0, digits);
  std::from_chars(number.data(), number.data() + number.size(), count);
  if (count < 1 || count > kMostTerms)
    setting.fail(fmt::format("the coefficient of \"{}\" must be from 1 to {}", term, kMostTerms));
  term = trimmed(term.substr(digits));
  return count;
}

void add_term(const Setting& setting, std::string_view term, Equation::Side& side) {
  if (term.empty()) setting.fail("a term is missing beside a + or the arrow; an empty site is written *");
  const int count = take_coefficient(setting, term);
  const bool is_gas = term.ends_with("(g)");
  if (!is_gas && !term.ends_with('*')) {
    setting.fail(
        fmt::format("\"{0}\" must end in * if it is on the surface, or in (g) if it is a gas", term));
  }
  const std::string_view name = trimmed(term.substr(0, term.size() - (is_gas ? 3 : 1)));
  if (name.find_first_of(" \t\r\n*<>") != std::string_view::npos ||
      name.find("(g)") != std::string_view::npos || name.find('.') == 1 || (is_gas && name.empty())) {
    setting.fail(
        fmt::format("\"{}\" is not one species; join terms with +, and give whole coefficients", term));
  }
  std::vector<std::string>& names = is_gas ? side.gas : side.surface;
  names.insert(names.end(), count, std::string(name));
  if (side.surface.size() > kMostTerms)
    setting.fail(fmt::format("a pattern may have {} sites at most", kMostTerms));
}

Equation::Side read_side(const Setting& setting, std::string_view text) {
  Equation::Side side;
  while (true) {
    const std::size_t plus = text.find('+');
    add_term(setting, trimmed(text.substr(0, plus)), side);
    if (plus == std::string_view::npos) return side;
    text.remove_prefix(plus + 1);
  }
}

}  // namespace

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
    const std::size_t left = equation.left.surface.size();
    const std::size_t right = equation.right.surface.size();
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
