#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "isobit/formula/formula.hpp"

namespace isobit {

/// Puts a formula together. Each call returns the index of the step that holds its value.
class FormulaBuilder {
 public:
  int constant(double value);
  int variable(int index);
  int operation(Operation operation, int a, int b = 0, int c = 0);

  /// The formula whose value is step `result`, without the steps that it does not need.
  Formula finish(int result) const;

 private:
  int add(const Step& step);

  std::vector<Step> steps_;
  std::map<std::tuple<Operation, std::array<int, 3>, std::uint64_t>, int> known_;
};

}  // namespace isobit
