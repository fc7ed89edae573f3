#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

#include "isobit/compute/buffer.hpp"
#include "isobit/compute/extent.hpp"
#include "isobit/formula/formula.hpp"

namespace isobit {

/// Values that a program reads, by the indices of a point. Without `values` it reads the time.
struct Operand {
  const double* values = nullptr;
  std::array<std::int64_t, 3> strides{};
};

/// A step of a formula, with its operands and its value in numbered slots.
struct Instruction {
  static constexpr int kSlots = 64;

  Operation operation{};
  std::uint8_t target = 0;
  std::array<std::uint8_t, 3> slots{};
  double constant = 0;
  Operand operand;  ///< for Operation::kVariable
};

/// A box of results, each the weighted sum of a few points along each axis. Point s of item i has the index
/// `s * count + i`, there and in `weights`.
struct Sampling {
  Extent extent;
  std::array<int, 3> points{1, 1, 1};
  std::array<const double*, 3> weights{};  ///< null along an axis with one point
};

/// A formula's steps, laid out to run over many points on a device.
class Program {
 public:
  /// Computes step `result`. `stored` says where to read a step instead; it must do so for every variable.
  Program(const Device& device, const Formula& formula, int result,
          const std::function<std::optional<Operand>(int step)>& stored);

  void run(const Sampling& sampling, double time, double* results) const;

 private:
  Buffer<Instruction> code_;
  bool is_rough_;
};

}  // namespace isobit
