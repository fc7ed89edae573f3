#include "isobit/formula/ranges.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <span>

#include "isobit/compute/reduce.hpp"
#include "isobit/formula/rows.hpp"

namespace isobit {
namespace {

using Range = FlatRows::Range;

// For an operation that is monotonic in each operand. Rounding keeps it so.
Range at_corners(Operation operation, Range a, Range b) {
  if (!a.is_known() || !b.is_known()) return {};
  Smallest low;
  Largest high;
  for (const double first : {a.low, a.high}) {
    for (const double second : {b.low, b.high}) {
      const double value = apply(operation, first, second, 0);
      low = low + Smallest{value};
      high = high + Largest{value};
    }
  }
  return {low.value, high.value};
}

// The elementary functions are within an ulp of monotonic ones.
Range widened(Range range) {
  const auto slack = [](double end) { return 0x1p-48 * std::fabs(end) + DBL_MIN; };
  return {range.low - slack(range.low), range.high + slack(range.high)};
}

Range size_of(Range a) {
  if (!a.is_known()) return {};
  return {std::max({a.low, -a.high, 0.0}), std::max(-a.low, a.high)};
}

Range truth_of(Range a) { return {a.excludes_zero() ? 1.0 : 0.0, a.is_point() && a.low == 0 ? 0.0 : 1.0}; }

Range range_of(Operation operation, Range a, Range b, Range c) {
  using enum Operation;
  // Only atan2 makes different finite values of the two zeros.
  if (a.is_point() && b.is_point() && c.is_point() && operation != kAtan2) {
    const double value = apply(operation, a.low, b.low, c.low);
    return {value, value};
  }
  switch (operation) {
    case kNegate:
    case kSign:
    case kFloor:
    case kCeil:
    case kSqrt:
    case kAdd:
    case kSubtract:
    case kMultiply:
    case kMin:
    case kMax: return at_corners(operation, a, b);
    case kDivide: return b.excludes_zero() ? at_corners(operation, a, b) : Range{};
    case kAbs: return size_of(a);
    case kLess:
    case kLessOrEqual: return a.is_known() && b.is_known() ? at_corners(operation, a, b) : Range{0, 1};
    case kAnd:
    case kOr: return at_corners(operation, truth_of(a), truth_of(b));
    case kSelect: return truth_of(a).is_point() ? (a.excludes_zero() ? b : c) : Range{};
    case kExp:
    case kTanh: return widened(at_corners(operation, a, b));
    case kHypot: return widened(at_corners(operation, size_of(a), size_of(b)));
    case kSin:
    case kCos: return a.is_known() ? widened({-1, 1}) : Range{};
    default: return {};
  }
}

Range range_read(const Evaluation& evaluation, const Operand& operand, std::array<int, 3> start, int axis,
                 int count) {
  // A stored part is the same at all points along an axis that it does not use.
  Evaluation used = evaluation;
  for (int along = 0; along < 3; ++along) {
    if (operand.strides[along] == 0) used.sampling.points[along] = 1;
  }
  const std::int64_t stride = operand.strides[axis];
  // Each item has a hull of its own at first, as that vectorises.
  std::array<Smallest, kRowLength> lows;
  std::array<Largest, kRowLength> highs;
  for (int number = 0; number < used.point_count(); ++number) {
    const double* values = Evaluation::address(operand, used.point(number, start[0], start[1], start[2]));
    for (int n = 0; n < count; ++n) {
      lows[n] = lows[n] + Smallest{values[n * stride]};
      highs[n] = highs[n] + Largest{values[n * stride]};
    }
  }
  for (int half = static_cast<int>(std::bit_ceil<unsigned>(count)) / 2; half > 0; half /= 2) {
    for (int n = 0; n < half; ++n) {
      lows[n] = lows[n] + lows[n + half];
      highs[n] = highs[n] + highs[n + half];
    }
  }
  return {lows[0].value, highs[0].value};
}

}  // namespace

FlatRows::FlatRows(const Evaluation& evaluation, int axis, int threads)
    : evaluation_(evaluation), axis_(axis) {
  for (const Instruction& step : std::span(evaluation.code, evaluation.length)) {
    if (step.operation == Operation::kVariable) hulls_.push_back(hulls_of(step.operand, threads));
  }
}

FlatRows::Hulls FlatRows::hulls_of(const Operand& operand, int threads) const {
  if (operand.values == nullptr) return {{}, {{evaluation_.time, evaluation_.time}}};
  const Extent& whole = evaluation_.sampling.extent;
  std::array box{whole.x, whole.y, whole.z};
  Hulls hulls;
  std::int64_t rows = 1;
  for (int along = 0; along < 3; ++along) {
    if (operand.strides[along] == 0) box[along] = 1;
    hulls.strides[along] = operand.strides[along] == 0 ? 0 : rows;
    rows *= pieces(box[along], along == axis_ ? kRowLength : 1);
  }
  hulls.ranges.resize(rows);
  for_each_formula_row(threads, {box[0], box[1], box[2]}, axis_, [&](std::array<int, 3> start, int count) {
    hulls.ranges[place(hulls, start)] = range_read(evaluation_, operand, start, axis_, count);
  });
  return hulls;
}

std::int64_t FlatRows::place(const Hulls& hulls, std::array<int, 3> start) const {
  start[axis_] /= kRowLength;
  return start[0] * hulls.strides[0] + start[1] * hulls.strides[1] + start[2] * hulls.strides[2];
}

bool FlatRows::is_flat(const std::array<int, 3>& start) const {
  const Hulls* hulls = hulls_.data();
  std::array<Range, Instruction::kSlots> slots;
  Range result;
  for (const Instruction& step : std::span(evaluation_.code, evaluation_.length)) {
    if (step.operation == Operation::kConstant) {
      result = {step.constant, step.constant};
    } else if (step.operation == Operation::kVariable) {
      result = hulls->ranges[place(*hulls, start)];
      ++hulls;
    } else {
      result = range_of(step.operation, slots[step.slots[0]], slots[step.slots[1]], slots[step.slots[2]]);
    }
    slots[step.target] = result;
  }
  return result.is_point();
}

}  // namespace isobit
