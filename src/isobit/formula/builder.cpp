#include "isobit/formula/builder.hpp"

#include <bit>

#include "isobit/formula/operation.hpp"

namespace isobit {

int FormulaBuilder::constant(double value) {
  return add({.operation = Operation::kConstant, .constant = value});
}

int FormulaBuilder::variable(int index) {
  return add({.operation = Operation::kVariable, .operands = {index, 0, 0}, .variables = 1U << index});
}

int FormulaBuilder::operation(Operation operation, int a, int b, int c) {
  const auto is_constant = [this](int index) { return steps_[index].operation == Operation::kConstant; };
  // A product is the correctly rounded square, at a fraction of pow's cost.
  if (operation == Operation::kPower && is_constant(b) && steps_[b].constant == 2) {
    return this->operation(Operation::kMultiply, a, a);
  }
  if (operation == Operation::kSelect && is_constant(a)) return steps_[a].constant != 0 ? b : c;

  Step step{.operation = operation, .operands = {a, b, c}};
  for (int n = 0; n < operand_count(operation); ++n) step.variables |= steps_[step.operands[n]].variables;
  if (step.variables != 0) return add(step);
  return constant(apply(operation, steps_[a].constant, steps_[b].constant, steps_[c].constant));
}

Formula FormulaBuilder::finish(int result) const {
  std::vector<bool> needed(result + 1);
  needed[result] = true;
  for (int index = result; index >= 0; --index) {
    if (!needed[index]) continue;
    for (int n = 0; n < operand_count(steps_[index].operation); ++n) needed[steps_[index].operands[n]] = true;
  }
  std::vector<Step> kept;
  std::vector<int> new_index(result + 1);
  for (int index = 0; index <= result; ++index) {
    if (!needed[index]) continue;
    new_index[index] = static_cast<int>(kept.size());
    Step& step = kept.emplace_back(steps_[index]);
    for (int n = 0; n < operand_count(step.operation); ++n) step.operands[n] = new_index[step.operands[n]];
  }
  return Formula(std::move(kept));
}

int FormulaBuilder::add(const Step& step) {
  const auto [entry, is_new] =
      known_.try_emplace({step.operation, step.operands, std::bit_cast<std::uint64_t>(step.constant)},
                         static_cast<int>(steps_.size()));
  if (is_new) steps_.push_back(step);
  return entry->second;
}

}  // namespace isobit
