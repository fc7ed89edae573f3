#pragma once

#include <numeric>
#include <span>

namespace isobit::reactor {

inline double total(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace isobit::reactor
