#pragma once

#include <cstring>

#include "isobit/compute/gpu_runtime.hpp"
#include "isobit/compute/reduce.hpp"

namespace isobit {
namespace detail {

inline constexpr int kWarpsPerBlock = 4;

template <class Term>
__device__ Term from_lane_above(const Term& term, int distance) {
  unsigned words[pieces(sizeof(Term), sizeof(unsigned))] = {};
  memcpy(words, &term, sizeof(Term));
  for (unsigned& word : words) word = __shfl_down_sync(~0U, word, distance);
  Term other;
  memcpy(&other, words, sizeof(Term));
  return other;
}

// One warp a segment, in the order of segment_total.
template <class Kernel>
__global__ void __launch_bounds__(kLanes* kWarpsPerBlock)
    total_segments(Extent extent, const __grid_constant__ Kernel kernel,
                   TermOf<Kernel>* __restrict__ totals) {
  const std::int64_t index = std::int64_t{blockIdx.x} * kWarpsPerBlock + threadIdx.y;
  if (index >= segment_count(extent)) return;
  const Segment segment = segment_at(extent, index);
  TermOf<Kernel> total{};
  for (int i = static_cast<int>(threadIdx.x); i < segment.count; i += kLanes) {
    total = total + kernel(segment.first + i, segment.j, segment.k);
  }
  for (int half = kLanes / 2; half > 0; half /= 2) total = total + from_lane_above(total, half);
  if (threadIdx.x == 0) totals[index] = total;
}

template <class Kernel>
void launch_pass(const Extent& extent, const Kernel& kernel, TermOf<Kernel>* totals) {
  const auto blocks = static_cast<unsigned>(pieces<std::int64_t>(segment_count(extent), kWarpsPerBlock));
  total_segments<<<blocks, dim3(kLanes, kWarpsPerBlock)>>>(extent, kernel, totals);
  gpu::check_launch();
}

}  // namespace detail

template <class Kernel>
TermOf<Kernel> reduce_on_gpu(const Extent& extent, const Kernel& kernel) {
  using Term = TermOf<Kernel>;
  // Each pass at least halves the number of totals, so all passes fit in twice the first.
  auto* totals = static_cast<Term*>(gpu::scratch(2 * detail::segment_count(extent) * sizeof(Term)));
  detail::launch_pass(extent, kernel, totals);
  for (Extent next = detail::extent_of_totals(extent); next.size() > 1;
       next = detail::extent_of_totals(next)) {
    detail::launch_pass(next, detail::Totals<Term>{totals, next}, totals + next.size());
    totals += next.size();
  }
  Term total;
  gpu::copy(&total, totals, sizeof(Term));
  return total;
}

}  // namespace isobit
