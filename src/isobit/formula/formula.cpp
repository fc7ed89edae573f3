#include "isobit/formula/formula.hpp"

#include "isobit/formula/operation.hpp"

namespace isobit {

Formula::Formula(double constant) : steps_{{.operation = Operation::kConstant, .constant = constant}} {}

double Formula::evaluate(std::span<const double> variables) const {
  thread_local std::vector<double> values;
  values.resize(steps_.size());
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    const Step& step = steps_[index];
    const auto [a, b, c] = step.operands;
    switch (step.operation) {
      case Operation::kConstant: values[index] = step.constant; break;
      case Operation::kVariable: values[index] = variables[a]; break;
      default: values[index] = apply(step.operation, values[a], values[b], values[c]);
    }
  }
  return values.back();
}

}  // namespace isobit
