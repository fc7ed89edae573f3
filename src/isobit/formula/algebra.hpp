#pragma once

#include <vector>

#include "isobit/formula/formula.hpp"

// New formulas from old ones. All operands must number their variables alike.
namespace isobit {

Formula variable_formula(int variable);
Formula combine(Operation operation, const Formula& a, const Formula& b = Formula());

/// A formula of one variable alone, times a formula without it.
struct Product {
  Formula factor;
  Formula rest;
};

/// Writes `formula` as a sum of at most `most` products, by expanding its sums, products and quotients.
/// Returns none if that fails. The sum may round differently from the formula.
std::vector<Product> separate(const Formula& formula, int variable, int most);

/// False if it uses an operation with a jump or a kink, such as a comparison or `abs`.
bool is_smooth(const Formula& formula);

}  // namespace isobit
