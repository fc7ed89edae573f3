#include "isobit/formula/algebra.hpp"

#include <algorithm>
#include <array>

#include "isobit/formula/builder.hpp"
#include "isobit/formula/operation.hpp"

namespace isobit {
namespace {

// Returns where each of the formula's steps went.
std::vector<int> copy_steps(const Formula& formula, FormulaBuilder& builder) {
  std::vector<int> copies;
  for (const Step& step : formula.steps()) {
    std::array<int, 3> operands{};
    for (int n = 0; n < operand_count(step.operation); ++n) operands[n] = copies[step.operands[n]];
    if (step.operation == Operation::kConstant) {
      copies.push_back(builder.constant(step.constant));
    } else if (step.operation == Operation::kVariable) {
      copies.push_back(builder.variable(step.operands[0]));
    } else {
      copies.push_back(builder.operation(step.operation, operands[0], operands[1], operands[2]));
    }
  }
  return copies;
}

class Expansion {
 public:
  struct Term {
    int factor;
    int rest;
  };
  /// Empty for a value that does not separate.
  using Sum = std::vector<Term>;

  Expansion(const Formula& formula, int variable, int most) : one_(builder_.constant(1)) {
    const std::vector<int> copies = copy_steps(formula, builder_);
    const std::uint32_t bit = 1U << variable;
    for (const Step& step : formula.steps()) {
      const int whole = copies[sums_.size()];
      Sum sum = (step.variables & bit) == 0 ? Sum{{one_, whole}}
                : step.variables == bit     ? Sum{{whole, one_}}
                                            : expand(step);
      if (std::ssize(sum) > most) sum.clear();
      sums_.push_back(std::move(sum));
    }
  }

  std::vector<Product> products() const {
    std::vector<Product> products;
    for (const Term& term : sums_.back()) {
      products.push_back({builder_.finish(term.factor), builder_.finish(term.rest)});
    }
    return products;
  }

 private:
  Sum expand(const Step& step) {
    const Operation operation = step.operation;
    const Sum& a = sums_[step.operands[0]];
    if (operation == Operation::kNegate) return negated(a);
    const Sum& b = sums_[step.operands[1]];
    if (a.empty() || b.empty()) return {};
    if (operation == Operation::kAdd) return added(a, b);
    if (operation == Operation::kSubtract) return added(a, negated(b));
    const bool distributes =
        operation == Operation::kMultiply || (operation == Operation::kDivide && b.size() == 1);
    if (!distributes) return {};
    const auto join = [&](int left, int right) {
      if (left == one_ && operation == Operation::kMultiply) return right;
      return right == one_ ? left : builder_.operation(operation, left, right);
    };
    Sum sum;
    for (const Term& left : a) {
      for (const Term& right : b) {
        sum = added(sum, {{join(left.factor, right.factor), join(left.rest, right.rest)}});
      }
    }
    return sum;
  }

  Sum negated(Sum sum) {
    for (Term& term : sum) term.rest = builder_.operation(Operation::kNegate, term.rest);
    return sum;
  }

  Sum added(Sum sum, const Sum& more) {
    for (const Term& term : more) {
      const auto alike = std::ranges::find(sum, term.factor, &Term::factor);
      if (alike == sum.end()) {
        sum.push_back(term);
      } else {
        alike->rest = builder_.operation(Operation::kAdd, alike->rest, term.rest);
      }
    }
    return sum;
  }

  FormulaBuilder builder_;
  int one_;
  std::vector<Sum> sums_;
};

}  // namespace

Formula variable_formula(int variable) {
  FormulaBuilder builder;
  return builder.finish(builder.variable(variable));
}

Formula combine(Operation operation, const Formula& a, const Formula& b) {
  FormulaBuilder builder;
  const int left = copy_steps(a, builder).back();
  const int right = operand_count(operation) == 2 ? copy_steps(b, builder).back() : 0;
  return builder.finish(builder.operation(operation, left, right));
}

std::vector<Product> separate(const Formula& formula, int variable, int most) {
  return Expansion(formula, variable, most).products();
}

bool is_smooth(const Formula& formula) {
  using enum Operation;
  constexpr std::array kRough{kAbs,  kSign,        kFloor, kCeil,    kMin, kMax, kModulo,
                              kLess, kLessOrEqual, kEqual, kUnequal, kAnd, kOr,  kSelect};
  return std::ranges::none_of(
      formula.steps(), [&](const Step& step) { return std::ranges::count(kRough, step.operation) > 0; });
}

}  // namespace isobit
