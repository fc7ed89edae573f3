#pragma once

#include "isobit/compute/reduce.hpp"

namespace isobit::test {

/// Adds its own index, plus one, to each item.
struct AddIndex {
  std::int64_t* values;
  Extent extent;
  ISOBIT_INLINE void operator()(int i, int j, int k) const {
    values[extent.index(i, j, k)] += extent.index(i, j, k) + 1;
  }
};

struct Statistics {
  double sum = 0;
  std::int64_t count = 0;
  Smallest least;
  Largest most;
  ISOBIT_INLINE friend Statistics operator+(const Statistics& a, const Statistics& b) {
    return {a.sum + b.sum, a.count + b.count, a.least + b.least, a.most + b.most};
  }
};

struct Describe {
  const double* values;
  Extent extent;
  ISOBIT_INLINE Statistics operator()(int i, int j, int k) const {
    const double value = values[extent.index(i, j, k)];
    return {value, 1, {value}, {value}};
  }
};

}  // namespace isobit::test
