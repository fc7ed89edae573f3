#pragma once

#include "isobit/advection/remap/gpu/inner_site.cuh"
#include "isobit/advection/remap/pieces.hpp"
#include "isobit/advection/remap/trace.hpp"

// The second kernel of a sweep on the GPU, for the margins of each line and the cells that the first has
// left.
namespace isobit::advection {

inline constexpr int kThreads = 128;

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

template <class Remap>
__host__ __device__ bool has_inner(const Lines& lines) {
  return inner_begin<Remap>(lines) < inner_end<Remap>(lines);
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

// The lower margins come first. Where two meet, the lower one takes the whole line.
template <class Remap>
__device__ Run margin_run(const Lines& lines, std::int64_t number) {
  const std::int64_t count = lines.plane().size();
  const Line line = numbered_line(lines, number < count ? number : number - count);
  const int end = lines.count - lines.skipped[1];
  if (!has_inner<Remap>(lines)) return {line, lines.skipped[0], end};
  if (number < count) return {line, lines.skipped[0], inner_begin<Remap>(lines)};
  return {line, inner_end<Remap>(lines), end};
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

template <class Remap>
__device__ __forceinline__ bool update_run(const Remap& remap, const Run& run) {
  if (run.first >= run.last) return true;
  CutOf<Remap> before{};
  CutOf<Remap> lower{};
  bool whole = true;
  // A line with ends has no face before its first.
  const int first_face = run.first == 0 && !remap.sweep.lines.wraps ? 0 : run.first - 1;
#pragma unroll 1
  for (int face = first_face; face <= run.last; ++face) {
    const auto upper = cut_at(remap, Site(remap.sweep, run.line, face));
    if (face > run.first)
      whole &= update_at(remap, Site(remap.sweep, run.line, face - 1), before, lower, upper);
    before = lower;
    lower = upper;
  }
  return whole;
}

// One loop takes the margins and then the cells, so that the scheme is compiled once and still in line. Out
// of line, it could not read the remap as constants.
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
#pragma unroll 1
  for (int pass = 0; pass < 2; ++pass) {
    const bool is_listed = pass == 1 && !takes_all;
    const unsigned teams = is_listed ? Leftovers::kLists : 1;
    const std::int64_t margins = (has_inner<Remap>(lines) ? 2 : 1) * lines.plane().size();
    const std::int64_t count = pass == 0 ? margins : (takes_all ? lines.cells.size() : count_of(list));
    for (std::int64_t n = blockIdx.x / teams * kThreads + threadIdx.x; n < count;
         n += gridDim.x / teams * kThreads) {
      const std::int64_t cell = is_listed ? leftovers.cells[list * leftovers.capacity + n] : n;
      if (!update_run(remap, pass == 0 ? margin_run<Remap>(lines, n) : cell_run<Remap>(lines, cell)))
        *leftovers.folded = 1;
    }
  }
}

}  // namespace isobit::advection
