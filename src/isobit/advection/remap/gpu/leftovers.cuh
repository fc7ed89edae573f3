#pragma once

#include "isobit/advection/remap/gpu/inner_site.cuh"
#include "isobit/advection/remap/pieces.hpp"
#include "isobit/advection/remap/trace.hpp"

// The second kernel of a sweep on the GPU, for the margins of each line and the cells that the first has
// left.
namespace isobit::advection {

inline constexpr int kThreads = 128;

template <class Remap>
using CutOf = typename Remap::template Cut<double>;
template <class Remap>
constexpr int kMargin = margin_of(Remap::kWindow);

// The cells of a line that the first kernel tries.
template <class Remap>
__host__ __device__ int inner_begin(const Lines& lines) {
  return std::max(margin_of(Remap::kWindow), lines.skipped[0]);
}
template <class Remap>
__host__ __device__ int inner_end(const Lines& lines) {
  return lines.count - std::max(margin_of(Remap::kWindow), lines.skipped[1]);
}

// Cells left for the second kernel, in several lists so that their counters are not fought over.
struct Leftovers {
  static constexpr int kLists = 64;
  struct alignas(128) Counter {
    unsigned long long count;
  };

  Counter* counters;
  std::int64_t* cells;
  std::int64_t capacity;  // of each list; if one overflows, the second kernel takes the whole grid
  int* folded;

  __device__ void add(std::int64_t cell) const {
    // Scrambled, or a list would get whole columns of blocks.
    const unsigned list = (blockIdx.x * 2654435761U >> 16) % kLists;
    const auto place = static_cast<std::int64_t>(atomicAdd(&counters[list].count, 1));
    if (place < capacity) cells[list * capacity + place] = cell;
  }
};

// Cells of one line.
struct Run {
  Line line;
  int first;
  int last;
};

template <class Remap>
__device__ Run margin_run(const Lines& lines, std::int64_t number) {
  const std::int64_t count = lines.plane().size();
  const Line line = numbered_line(lines, number < count ? number : number - count);
  const int end = lines.count - lines.skipped[1];
  if (number < count) return {line, lines.skipped[0], min(inner_begin<Remap>(lines), end)};
  return {line, max(inner_begin<Remap>(lines), inner_end<Remap>(lines)), end};
}

// Empty for a cell of a margin.
template <class Remap>
__device__ Run cell_run(const Lines& lines, std::int64_t index) {
  const auto row = static_cast<unsigned>(index / lines.cells.x);
  const Extent place{static_cast<int>(index - std::int64_t{row} * lines.cells.x),
                     static_cast<int>(row % lines.cells.y), static_cast<int>(row / lines.cells.y)};
  const int cell = flow::size_along(place, lines.axis);
  const Extent start = flow::resized(place, lines.axis, 0);
  return {{lines, start.x, start.y, start.z},
          max(cell, inner_begin<Remap>(lines)),
          min(cell + 1, inner_end<Remap>(lines))};
}

// Out of line, so that it is compiled once.
template <class Remap>
__device__ __noinline__ bool update_run(const Remap& remap, Run run) {
  CutOf<Remap> before{};
  CutOf<Remap> lower{};
  bool whole = true;
  for (int face = run.first - 1; face <= run.last && run.first < run.last; ++face) {
    const auto upper = cut_at(remap, Site(remap.sweep, run.line, face));
    if (face > run.first)
      whole &= update_at(remap, Site(remap.sweep, run.line, face - 1), before, lower, upper);
    before = lower;
    lower = upper;
  }
  return whole;
}
template <class Remap>
__global__ void __launch_bounds__(kThreads, 4)
    remap_leftovers(const __grid_constant__ Remap remap, const Leftovers leftovers) {
  const Lines& lines = remap.sweep.lines;
  const auto count_of = [&](unsigned list) {
    return static_cast<std::int64_t>(leftovers.counters[list].count);
  };
  const bool takes_all =
      __syncthreads_or(count_of(threadIdx.x % Leftovers::kLists) > leftovers.capacity) != 0;
  const unsigned list = blockIdx.x % Leftovers::kLists;
  const std::int64_t margins = 2 * lines.plane().size();
  const std::int64_t threads = std::int64_t{gridDim.x} * kThreads;
  const auto finish = [&](std::int64_t first, std::int64_t count, std::int64_t step, const auto& run_of) {
    for (std::int64_t n = first; n < count; n += step) {
      if (!update_run(remap, run_of(n))) *leftovers.folded = 1;
    }
  };
  const std::int64_t thread = blockIdx.x * kThreads + threadIdx.x;
  finish(thread, margins, threads, [&](std::int64_t n) { return margin_run<Remap>(lines, n); });
  if (takes_all) {
    finish(thread, lines.cells.size(), threads, [&](std::int64_t n) { return cell_run<Remap>(lines, n); });
  } else {
    finish(blockIdx.x / Leftovers::kLists * kThreads + threadIdx.x, count_of(list),
           threads / Leftovers::kLists, [&](std::int64_t n) {
             return cell_run<Remap>(lines, leftovers.cells[list * leftovers.capacity + n]);
           });
  }
}

}  // namespace isobit::advection
