#pragma once

#include <type_traits>

#include "isobit/compute/launch.hpp"
#include "isobit/reactor/solve/team.hpp"

namespace isobit::reactor {

/// Calls `action(std::integral_constant<int, N>)` with the N that serves `groups`.
template <class Action>
void with_groups(int groups, const Action& action) {
  if (groups == 2) return action(std::integral_constant<int, 2>{});
  if (groups == 4) return action(std::integral_constant<int, 4>{});
  action(std::integral_constant<int, 0>{});
}

/// The same with an N for every number up to 8. Only the multigrid's kernels are worth compiling so often.
template <int N = 8, class Action>
void with_few_groups(int groups, const Action& action) {
  if constexpr (N == 0) {
    action(std::integral_constant<int, 0>{});
  } else if (groups == N) {
    action(std::integral_constant<int, N>{});
  } else {
    with_few_groups<N - 1>(groups, action);
  }
}

/// A kernel as the GPU's launcher takes it. It may say with `kAlone` that it needs no team.
template <template <int> class Kernel, int N>
struct ByTeams {
  static constexpr bool kHasTeams = N == 0 && !requires { Kernel<N>::kAlone; };
  Kernel<N> kernel;

  ISOBIT_INLINE void operator()(int i, int j, int k) const { kernel(kHasTeams ? j : i, kHasTeams ? k : j); }
};

// The kernel is copied so that the compiler knows that its stores leave the kernel's own members alone.
template <class Kernel>
[[gnu::flatten, gnu::noinline]] void run_cells(const Kernel& original, int width, std::int64_t first,
                                               std::int64_t last) {
  const Kernel kernel = original;
  for (auto layer = static_cast<int>(first / width); first < last; ++layer) {
    const std::int64_t origin = std::int64_t{layer} * width;
    const auto end = static_cast<int>(std::min<std::int64_t>(last - origin, width));
    for (auto cell = static_cast<int>(first - origin); cell < end; ++cell) kernel(cell, layer);
    first = origin + end;
  }
}

/// Like `launch`, for a `kernel(cell, layer)` that works on all groups of a cell with a Team. `weight` is its
/// work on a cell over that of a sweep.
template <template <int> class Kernel, int N>
void launch_cells(const Device& device, const Extent& cells, int groups, const Kernel<N>& kernel,
                  int weight = 1) {
  if (cells.size() == 0) return;
  if constexpr (kHasCuda) {
    using Teams = ByTeams<Kernel, N>;
    if (device.is_gpu())
      return launch_on_gpu(Teams::kHasTeams ? Extent{team_size(groups), cells.x, cells.y} : cells,
                           Teams{kernel});
  }
  // A sweep of a cell takes about this many quarters of a nanosecond, and starting threads a few
  // microseconds.
  const std::int64_t work = cells.size() * weight * groups * (groups + 8);
  if (device.threads() == 1 || work < 30'000) return run_cells(kernel, cells.x, 0, cells.size());
  const auto share = [&](std::int64_t first, std::int64_t last) { run_cells(kernel, cells.x, first, last); };
  for_each_share(device.threads(), cells.size(), std::cref(share));
}

}  // namespace isobit::reactor

// Instantiates the GPU's launcher for each N that with_groups chooses.
#define ISOBIT_FOR_GROUPS(Kernel, N) \
  template void launch_on_gpu(const Extent&, const reactor::ByTeams<reactor::Kernel, N>&)
#define ISOBIT_FOR_ALL_GROUPS(Kernel) \
  ISOBIT_FOR_GROUPS(Kernel, 0);       \
  ISOBIT_FOR_GROUPS(Kernel, 2);       \
  ISOBIT_FOR_GROUPS(Kernel, 4)
