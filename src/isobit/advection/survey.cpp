#include "isobit/advection/survey.hpp"

#include <bit>
#include <cstring>
#include <numeric>

#include "isobit/advection/terrain_kernels.hpp"
#include "isobit/compute/reduce.hpp"

namespace isobit::advection {
namespace {

constexpr int kLanes = kLanesOf<FourLanes>;

// Whether lanes may take the cells from `cell` on. The layer after a slab is in the halo of the kinds.
bool is_all_fluid(const Survey& survey, std::int64_t cell, int j, int k) {
  const Cells& cells = survey.cells;
  if (cells.kinds == nullptr) return true;
  const auto fluid_from = [&](std::int64_t first) {
    static_assert(static_cast<int>(CellKind::kFluid) == 0 && kLanes == sizeof(std::uint32_t));
    std::uint32_t kinds = 0;
    std::memcpy(&kinds, cells.kinds + first, sizeof(kinds));
    return kinds == 0;
  };
  const auto fluid_after = [&](int axis, int place) {
    const bool ends = place + 1 == flow::size_along(cells.extent, axis) && axis != survey.slab_axis;
    return ends || fluid_from(cell + flow::stride_along(cells.extent, axis));
  };
  return fluid_from(cell) && fluid_from(cell + 1) && fluid_after(1, j) && fluid_after(2, k);
}

// The survey is copied so that the compiler knows that its stores leave its members alone.
void take_segment(const Survey survey,  // NOLINT(performance-unnecessary-value-param)
                  const detail::Segment segment, Extremes& total) {
  const auto [first, count, j, k] = segment;
  const int last = first + count;
  const std::int64_t row = survey.cells.extent.index(0, j, k);
  Extremes singles = total;
  int i = first;
  if (count > kLanes) {
    ExtremesOf<FourLanes> lanes;
    for (; i + kLanes < last; i += kLanes) {
      if (is_all_fluid(survey, row + i, j, k)) {
        lanes = lanes + survey.at<FourLanes>(i, j, k);
      } else {
        for (int n = 0; n < kLanes; ++n) singles = singles + survey(i + n, j, k);
      }
    }
    constexpr int kMembers = sizeof(Extremes) / sizeof(double);
    const auto members = std::bit_cast<Window<FourLanes, kMembers>>(lanes);
    for (int lane = 0; lane < kLanes; ++lane) {
      Window<double, kMembers> one{};
      for (int n = 0; n < kMembers; ++n) one[n] = members[n][lane];
      singles = singles + std::bit_cast<Extremes>(one);
    }
  }
  for (; i < last; ++i) singles = singles + survey(i, j, k);
  total = singles;
}

Extremes extremes_of(const Device& device, const Survey& survey) {
  const Extent& extent = survey.cells.extent;
  if (device.is_gpu()) return reduce(device, extent, survey);
  constexpr std::int64_t kCellsOfTask = 16384;
  const std::int64_t segments = detail::segment_count(extent);
  std::vector<Extremes> totals(std::min(segments, pieces(extent.size(), kCellsOfTask)));
  const std::int64_t length = pieces(segments, std::ssize(totals));
  for_each_task(device, std::ssize(totals), [&](std::int64_t task, int /*worker*/) {
    Extremes total;
    for (std::int64_t n = task * length; n < std::min(segments, (task + 1) * length); ++n)
      take_segment(survey, detail::segment_at(extent, n), total);
    totals[task] = total;
  });
  return std::accumulate(totals.begin(), totals.end(), Extremes{});
}

}  // namespace

Surveyor::Surveyor(const Terrain& terrain, const Places& places, bool compares)
    : device_(terrain.device()),
      survey_{places.cells, places.axis, places.axis >= 0 && terrain.lines(places.axis).wraps},
      last_values_(device_, compares ? places.cells.extent.size() : 0) {
  survey_.last_values = last_values_.data();
  if (!terrain.is_split() || places.is_whole) return;
  const Extent& cells = places.cells.extent;
  layer_ =
      flow::resized(places.axis < 0 ? cells : flow::faces_of(cells, places.axis), terrain.slab_axis(), 1);
  const Ranks& ranks = device_.ranks();
  first_layers_ = Field<double>(device_, {ranks.index(), 1, ranks.count()}, layer_.size(), 1);
  survey_.slab_axis = terrain.slab_axis();
  survey_.next_layer = {first_layers_.data() + layer_.size(), nullptr, 1, 0};
  survey_.is_last_slab = ranks.index() + 1 == ranks.count();
}

Extremes Surveyor::measure(const flow::Blend& values) {
  survey_.values = values;
  if (survey_.slab_axis < 0) return extremes_of(device_, survey_);
  reduce(device_, layer_, CopyBlend{{}, layer_, 0, values, first_layers_.data()});
  first_layers_.exchange_halos(true);
  const std::vector<Extremes> slabs = device_.ranks().gather_each(extremes_of(device_, survey_));
  return std::accumulate(slabs.begin(), slabs.end(), Extremes{});
}

}  // namespace isobit::advection
