#pragma once

#include "isobit/compute/gpu_runtime.hpp"
#include "isobit/compute/reduce.hpp"

namespace isobit {

/// The index of a kernel along which a grid is cut into slabs.
enum class SlabAxis : std::uint8_t { kJ, kK };

namespace detail {

template <class Kernel>
std::vector<TermOf<Kernel>> segment_totals(const Device& device, const Extent& extent, const Kernel& kernel) {
  if (extent.size() == 0) return {};
  if constexpr (kHasCuda) {
    if (device.is_gpu()) {
      reduce_on_gpu(extent, kernel);
      std::vector<TermOf<Kernel>> totals(segment_count(extent));
      gpu::copy(totals.data(), gpu::scratch(0), totals.size() * sizeof(TermOf<Kernel>));
      return totals;
    }
  }
  return segment_totals_on_cpu(device.threads(), extent, kernel);
}

/// The total of each run of `length` terms.
template <class Term>
std::vector<Term> totals_of_runs(std::vector<Term> terms, int length) {
  if (length <= 1) return terms;
  std::vector<Term> totals(terms.size() / length);
  const Extent run{length, 1, 1};
  for (std::size_t index = 0; index < totals.size(); ++index)
    totals[index] = reduce_on_cpu(1, run, Totals<Term>{&terms[index * length], run});
  return totals;
}

}  // namespace detail

/// `reduce` over a grid of which each of the device's ranks holds a slab, with the bits that one process
/// would get. `extent` and the kernel's indices are the slab's own. Every rank gets the total.
template <class Kernel>
TermOf<Kernel> reduce_slabs(const Device& device, const Extent& extent, SlabAxis axis, const Kernel& kernel) {
  using Term = TermOf<Kernel>;
  const Ranks& ranks = device.ranks();
  if (ranks.count() == 1) return reduce(device, extent, kernel);
  const std::vector<Term> rows = detail::totals_of_runs(detail::segment_totals(device, extent, kernel),
                                                        detail::segments_per_row(extent));
  std::vector<Term> planes;
  if (axis == SlabAxis::kK) {
    planes = ranks.gather<Term>(detail::totals_of_runs(rows, extent.y));
  } else {
    const auto transposed = [](const std::vector<Term>& terms, std::size_t length) {
      std::vector<Term> turned(terms.size());
      for (std::size_t at = 0; at < terms.size(); ++at)
        turned[at % length * (terms.size() / length) + at / length] = terms[at];
      return turned;
    };
    const std::vector<Term> all = ranks.gather<Term>(transposed(rows, extent.y));
    planes = detail::totals_of_runs(transposed(all, extent.z), static_cast<int>(all.size()) / extent.z);
  }
  return planes.empty() ? Term{} : detail::totals_of_runs(planes, static_cast<int>(planes.size())).front();
}

}  // namespace isobit
