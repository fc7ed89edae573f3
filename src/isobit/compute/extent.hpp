#pragma once

#include <cstdint>

#include "isobit/arithmetic/host_device.hpp"

namespace isobit {

/// The size of a box of items (i, j, k). Items that differ in i alone form a row, and are adjacent in memory.
struct Extent {
  int x = 1;
  int y = 1;
  int z = 1;

  ISOBIT_HD constexpr std::int64_t rows() const { return std::int64_t{y} * z; }
  ISOBIT_HD constexpr std::int64_t size() const { return rows() * x; }
  ISOBIT_HD constexpr std::int64_t index(int i, int j, int k) const {
    return (std::int64_t{k} * y + j) * x + i;
  }
  friend bool operator==(const Extent&, const Extent&) = default;
};

/// How many pieces of `size` it takes to cover `count`.
template <class Integer>
ISOBIT_HD constexpr Integer pieces(Integer count, Integer size) {
  return count / size + (count % size != 0 ? 1 : 0);
}

}  // namespace isobit
