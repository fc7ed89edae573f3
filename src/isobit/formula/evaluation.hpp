#pragma once

#include "isobit/formula/operation.hpp"
#include "isobit/formula/program.hpp"

namespace isobit {

/// The most items that the CPU takes at once.
inline constexpr int kRowLength = 128;

/// One run of a program. A GPU thread computes one item; the CPU takes each instruction over a row of them.
/// The mean of equal values is exactly that value, which their weighted sum need not be.
struct Evaluation {
  const Instruction* code;
  int length;
  Sampling sampling;
  double time;
  double* results;

  using Point = std::array<std::int64_t, 3>;

  ISOBIT_INLINE int point_count() const {
    return sampling.points[0] * sampling.points[1] * sampling.points[2];
  }

  ISOBIT_INLINE Point point(int number, int i, int j, int k) const {
    if (number == 0) return {i, j, k};
    const std::int64_t along_x = number % sampling.points[0];
    const std::int64_t along_y = number / sampling.points[0] % sampling.points[1];
    const std::int64_t along_z = number / sampling.points[0] / sampling.points[1];
    return {along_x * sampling.extent.x + i, along_y * sampling.extent.y + j,
            along_z * sampling.extent.z + k};
  }

  ISOBIT_INLINE double weight(const Point& point) const {
    double product = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (sampling.weights[axis] != nullptr) product *= sampling.weights[axis][point[axis]];
    }
    return product;
  }

  ISOBIT_INLINE static const double* address(const Operand& operand, const Point& point) {
    return operand.values + point[0] * operand.strides[0] + point[1] * operand.strides[1] +
           point[2] * operand.strides[2];
  }

  ISOBIT_INLINE double value(const Point& point) const {
    double slots[Instruction::kSlots];
    double result = 0;
    for (const Instruction* step = code; step != code + length; ++step) {
      if (step->operation == Operation::kConstant) {
        result = step->constant;
      } else if (step->operation == Operation::kVariable) {
        result = step->operand.values == nullptr ? time : *address(step->operand, point);
      } else {
        result = apply(step->operation, slots[step->slots[0]], slots[step->slots[1]], slots[step->slots[2]]);
      }
      slots[step->target] = result;
    }
    return result;
  }

  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    double first = 0;
    double sum = 0;
    bool varies = false;
    for (int number = 0; number < point_count(); ++number) {
      const Point here = point(number, i, j, k);
      const double found = value(here);
      if (number == 0) first = found;
      varies = varies || found != first;
      sum += weight(here) * found;
    }
    results[sampling.extent.index(i, j, k)] = varies ? sum : first;
  }
};

}  // namespace isobit
