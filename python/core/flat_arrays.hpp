#pragma once

#include <nanobind/ndarray.h>

#include "bindings.hpp"
#include "isobit/compute/device.hpp"

// What the bindings of arithmetic share. The package gives them contiguous arrays of one type.
namespace isobit::python {

template <class T, int kAxes = 1>
using Array = nb::ndarray<T, nb::ndim<kAxes>, nb::c_contig, nb::device::cpu>;

inline int threads_for(std::size_t values) {
  constexpr std::size_t kValuesWorthThreads = 1 << 16;
  return values < kValuesWorthThreads ? 1 : default_threads();
}

}  // namespace isobit::python
