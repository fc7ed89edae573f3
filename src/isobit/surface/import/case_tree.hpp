#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "isobit/io/value.hpp"

// What the importers share in writing a case.
namespace isobit::surface {

Value located(Value value, const Location& where);

/// A deck's word as a case's text. Throws InputError if it is too long, or not printable UTF-8.
std::string checked_text(std::string_view word, const Location& where);

/// Gives out names of which no two are the same, and none is one that the results use.
class Names {
 public:
  /// The name itself if it is free, or else with `joint` and a number.
  std::string unique(const std::string& name, std::string_view joint = "_");
  /// One that can stand in an equation.
  std::string for_equations(std::string_view name);
  /// One that can stand in a formula.
  std::string for_formulas(std::string_view name);

 private:
  std::map<std::string, int> last_numbers_;
  std::set<std::string> taken_{"empty", "time"};
};

}  // namespace isobit::surface
