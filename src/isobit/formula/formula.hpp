#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace isobit {

enum class Operation : std::uint8_t;

/// Named numbers that a formula may use.
using Parameters = std::map<std::string, double, std::less<>>;

/// One step of a formula. Its operands are the values of earlier steps.
struct Step {
  Operation operation{};
  std::array<int, 3> operands{};  ///< for a variable, its index comes first
  double constant = 0;
  std::uint32_t variables = 0;  ///< bit v is set if the value depends on variable v
};

/// An expression of up to 32 variables, as steps of which the last gives the value. Constant parts are
/// folded and repeated parts are shared; nothing is reordered, so it rounds as it is written.
class Formula {
 public:
  explicit Formula(double constant = 0);
  explicit Formula(std::vector<Step> steps) : steps_(std::move(steps)) {}

  /// Throws InputError, without a location, if `text` is not a formula of these names and `pi`.
  static Formula parse(const std::string& text, const std::vector<std::string>& variables,
                       const Parameters& parameters = {});

  const std::vector<Step>& steps() const { return steps_; }
  bool is_constant() const { return steps_.back().variables == 0; }
  bool uses(int variable) const { return (steps_.back().variables >> variable & 1U) != 0; }

  /// The value at one point, on the host.
  double evaluate(std::span<const double> variables = {}) const;
  double evaluate(std::initializer_list<double> variables) const { return evaluate(std::span(variables)); }

 private:
  std::vector<Step> steps_;
};

/// The names in `text` that are neither functions nor numbers. Throws InputError if it does not parse.
std::vector<std::string> names_in(const std::string& text);

}  // namespace isobit
