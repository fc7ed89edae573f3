#include "isobit/formula/program.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "isobit/arithmetic/vectorised.hpp"
#include "isobit/compute/errors.hpp"
#include "isobit/compute/launch.hpp"
#include "isobit/formula/algebra.hpp"
#include "isobit/formula/ranges.hpp"
#include "isobit/formula/rows.hpp"

namespace isobit {
namespace {

class Assembler {
 public:
  Assembler(const Formula& formula, int result, const std::function<std::optional<Operand>(int)>& stored)
      : steps_(formula.steps()), stored_(result + 1), uses_(result + 1), slots_(result + 1) {
    uses_[result] = 1;
    for (int index = result; index >= 0; --index) {
      if (uses_[index] == 0 || steps_[index].operation == Operation::kConstant) continue;
      stored_[index] = stored(index);
      if (stored_[index]) continue;
      for (int n = 0; n < operand_count(steps_[index].operation); ++n) ++uses_[steps_[index].operands[n]];
    }
    for (int index = 0; index <= result; ++index) {
      if (uses_[index] > 0 && !is_leaf(index)) compute(index);
    }
    if (is_leaf(result)) load(result);
  }

  const std::vector<Instruction>& code() const { return code_; }

 private:
  bool is_leaf(int index) const { return stored_[index] || steps_[index].operation == Operation::kConstant; }

  std::uint8_t emit(Instruction instruction) {
    if (free_ == 0)
      throw InputError("a formula holds more than 64 values at once; write it with less nesting");
    instruction.target = static_cast<std::uint8_t>(std::countr_zero(free_));
    free_ &= free_ - 1;
    code_.push_back(instruction);
    return instruction.target;
  }

  // Leaves are read anew for each use, so that they hold no slot in between.
  std::uint8_t load(int index) {
    const std::optional<Operand>& operand = stored_[index];
    return operand ? emit({.operation = Operation::kVariable, .operand = *operand})
                   : emit({.operation = Operation::kConstant, .constant = steps_[index].constant});
  }

  void compute(int index) {
    const Step& step = steps_[index];
    Instruction instruction{.operation = step.operation};
    std::uint64_t spent = 0;
    for (int n = 0; n < 3; ++n) {
      if (n >= operand_count(step.operation)) {
        instruction.slots[n] = instruction.slots[0];
        continue;
      }
      const int operand = step.operands[n];
      instruction.slots[n] = is_leaf(operand) ? load(operand) : slots_[operand];
      if (is_leaf(operand) || --uses_[operand] == 0) spent |= std::uint64_t{1} << instruction.slots[n];
    }
    slots_[index] = emit(instruction);
    free_ |= spent;
  }

  const std::vector<Step>& steps_;
  std::vector<std::optional<Operand>> stored_;
  std::vector<int> uses_;
  std::vector<std::uint8_t> slots_;
  std::uint64_t free_ = ~std::uint64_t{0};
  std::vector<Instruction> code_;
};

using Row = std::array<double, kRowLength>;

using Rows = std::array<const double*, 3>;

// Applies `operation` if it is among `kBasic`, in a loop of its own that vectorises.
template <Operation... kBasic>
bool operate_if_among(Operation operation, Rows rows, int count, double* __restrict result) {
  const auto loop = [&](Operation basic) __attribute__((always_inline)) {
    for (int n = 0; n < count; ++n) result[n] = apply_basic(basic, rows[0][n], rows[1][n], rows[2][n]);
    return true;
  };
  return ((operation == kBasic && loop(kBasic)) || ...);
}

// The common operations get vectorised forms; any other works too.
void operate(Operation operation, Rows rows, int count, double* result) {
  using enum Operation;
  if (operate_if_among<kMultiply, kAdd, kSubtract, kDivide, kNegate, kSqrt, kAbs, kMin, kMax, kLess,
                       kLessOrEqual, kAnd, kOr, kSelect>(operation, rows, count, result)) {
    return;
  }
  const auto [a, b, c] = rows;
  switch (operation) {
    case kExp: return isobit::exp(a, result, count);
    case kSin: return isobit::sin(a, result, count);
    case kCos: return isobit::cos(a, result, count);
    case kTanh: return isobit::tanh(a, result, count);
    case kAtan: return isobit::atan(a, result, count);
    case kPower: return isobit::pow(a, b, result, count);
    default:
      for (int n = 0; n < count; ++n) result[n] = apply(operation, a[n], b[n], c[n]);
  }
}

// Values that are `stride` apart, side by side: where they are, or else in `room`.
const double* adjacent(const double* values, std::int64_t stride, int count, double* room) {
  if (stride == 1) return values;
  if (stride == 0) std::fill_n(room, count, *values);
  for (int n = 0; stride != 0 && n < count; ++n) room[n] = values[n * stride];
  return room;
}

// Computes `count` items along an axis from `start`, from one of their points or from all.
void evaluate_row(const Evaluation& evaluation, bool one_will_do, std::array<int, 3> start, int axis,
                  int count) {
  std::array<Row, Instruction::kSlots> rooms;
  std::array<const double*, Instruction::kSlots> slots{};
  Row firsts;
  Row sums;
  Row varies;
  std::fill_n(sums.data(), count, 0);
  std::fill_n(varies.data(), count, 0);
  for (int number = 0; number < evaluation.point_count(); ++number) {
    Evaluation::Point point = evaluation.point(number, start[0], start[1], start[2]);
    for (const Instruction& step : std::span(evaluation.code, evaluation.length)) {
      double* result = rooms[step.target].data();
      slots[step.target] = result;
      if (step.operation == Operation::kConstant) {
        std::fill_n(result, count, step.constant);
      } else if (step.operation != Operation::kVariable) {
        operate(step.operation, {slots[step.slots[0]], slots[step.slots[1]], slots[step.slots[2]]}, count,
                result);
      } else if (step.operand.values == nullptr) {
        std::fill_n(result, count, evaluation.time);
      } else {
        slots[step.target] =
            adjacent(Evaluation::address(step.operand, point), step.operand.strides[axis], count, result);
      }
    }
    const double* values = slots[evaluation.code[evaluation.length - 1].target];
    if (number == 0) std::copy_n(values, count, firsts.data());
    if (one_will_do) break;
    for (int n = 0; n < count; ++n, ++point[axis]) {
      varies[n] = values[n] != firsts[n] ? 1 : varies[n];
      sums[n] += evaluation.weight(point) * values[n];
    }
  }
  const Extent& extent = evaluation.sampling.extent;
  double* results = evaluation.results + extent.index(start[0], start[1], start[2]);
  for (int n = 0; n < count; ++n) firsts[n] = varies[n] != 0 ? sums[n] : firsts[n];
  if (axis == 0) std::copy_n(firsts.data(), count, results);
  for (int n = 0; axis != 0 && n < count; ++n) results[extent.index(0, n, 0)] = firsts[n];
}

}  // namespace

Program::Program(const Device& device, const Formula& formula, int result,
                 const std::function<std::optional<Operand>(int)>& stored)
    : code_(device, std::span(Assembler(formula, result, stored).code())), is_rough_(!is_smooth(formula)) {}

void Program::run(const Sampling& sampling, double time, double* results) const {
  const Evaluation evaluation{code_.data(), static_cast<int>(code_.size()), sampling, time, results};
  if constexpr (kHasCuda) {
    if (code_.device().is_gpu()) return launch_on_gpu(sampling.extent, evaluation);
  }
  // Short rows would not pay for interpreting each instruction, so narrow boxes are taken along y.
  const Extent& box = sampling.extent;
  const int axis = box.x < 16 && box.y > 2 * box.x ? 1 : 0;
  const int threads = code_.device().threads();
  // A rough formula has many points, and is often flat outside some body.
  std::optional<FlatRows> flat_rows;
  if (is_rough_ && evaluation.point_count() > 1) flat_rows.emplace(evaluation, axis, threads);
  for_each_formula_row(threads, box, axis, [&](std::array<int, 3> start, int count) {
    const bool one_will_do = flat_rows ? flat_rows->is_flat(start) : evaluation.point_count() == 1;
    evaluate_row(evaluation, one_will_do, start, axis, count);
  });
}

}  // namespace isobit
