#pragma once

#include <cmath>
#include <cstdint>

#include "isobit/arithmetic/elementary.hpp"

namespace isobit {

/// What a step of a formula does. They are ordered by their number of operands.
enum class Operation : std::uint8_t {
  // clang-format off
  kConstant, kVariable,
  kNegate, kAbs, kSign, kFloor, kCeil, kSqrt,
  kExp, kExp2, kExpm1, kLog, kLog2, kLog10, kLog1p, kCbrt,
  kSin, kCos, kTan, kAsin, kAcos, kAtan, kSinh, kCosh, kTanh, kErf,
  kAdd, kSubtract, kMultiply, kDivide, kMin, kMax, kModulo, kLess, kLessOrEqual, kEqual, kUnequal, kAnd, kOr,
  kPower, kAtan2, kHypot,
  kSelect,
  // clang-format on
};

ISOBIT_HD constexpr int operand_count(Operation operation) {
  if (operation < Operation::kNegate) return 0;
  if (operation < Operation::kAdd) return 1;
  return operation < Operation::kSelect ? 2 : 3;
}

/// The operations that are a few instructions each; NaN for the others. A loop over a constant one
/// vectorises.
ISOBIT_INLINE double apply_basic(Operation operation, double a, double b, double c) {
  switch (operation) {
    case Operation::kNegate: return -a;
    case Operation::kAbs: return std::fabs(a);
    case Operation::kSign: return a > 0 ? 1 : (a < 0 ? -1 : a);
    case Operation::kFloor: return std::floor(a);
    case Operation::kCeil: return std::ceil(a);
    case Operation::kSqrt: return std::sqrt(a);
    case Operation::kAdd: return a + b;
    case Operation::kSubtract: return a - b;
    case Operation::kMultiply: return a * b;
    case Operation::kDivide: return a / b;
    // Processors disagree on fmin of signed zeros, and it would hide a NaN.
    case Operation::kMin: return b < a || std::isnan(b) ? b : a;
    case Operation::kMax: return b > a || std::isnan(b) ? b : a;
    case Operation::kModulo: return a - b * std::floor(a / b);
    case Operation::kLess: return a < b ? 1 : 0;
    case Operation::kLessOrEqual: return a <= b ? 1 : 0;
    case Operation::kEqual: return a == b ? 1 : 0;
    case Operation::kUnequal: return a != b ? 1 : 0;
    case Operation::kAnd: return a != 0 && b != 0 ? 1 : 0;
    case Operation::kOr: return a != 0 || b != 0 ? 1 : 0;
    case Operation::kSelect: return a != 0 ? b : c;
    default: return NAN;
  }
}

/// The value of any operation with operands; those that it does not have are ignored.
ISOBIT_HD inline double apply(Operation operation, double a, double b, double c) {
  switch (operation) {
    case Operation::kExp: return isobit::exp(a);
    case Operation::kExp2: return isobit::exp2(a);
    case Operation::kExpm1: return isobit::expm1(a);
    case Operation::kLog: return isobit::log(a);
    case Operation::kLog2: return isobit::log2(a);
    case Operation::kLog10: return isobit::log10(a);
    case Operation::kLog1p: return isobit::log1p(a);
    case Operation::kCbrt: return isobit::cbrt(a);
    case Operation::kSin: return isobit::sin(a);
    case Operation::kCos: return isobit::cos(a);
    case Operation::kTan: return isobit::tan(a);
    case Operation::kAsin: return isobit::asin(a);
    case Operation::kAcos: return isobit::acos(a);
    case Operation::kAtan: return isobit::atan(a);
    case Operation::kSinh: return isobit::sinh(a);
    case Operation::kCosh: return isobit::cosh(a);
    case Operation::kTanh: return isobit::tanh(a);
    case Operation::kErf: return isobit::erf(a);
    case Operation::kAtan2: return isobit::atan2(a, b);
    case Operation::kHypot: return isobit::hypot(a, b);
    case Operation::kPower: return isobit::pow(a, b);
    default: return apply_basic(operation, a, b, c);
  }
}

}  // namespace isobit
