#include "isobit/flow/file_window.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "isobit/compute/tasks.hpp"
#include "isobit/flow/file_axis.hpp"

namespace isobit::flow {
namespace {

struct Stretch {
  std::int64_t first;
  std::int64_t count;
};

// The shortest that holds all the brackets, of a dimension of `size` items.
Stretch stretch_of(const std::vector<Bracket>& brackets, std::int64_t size, bool may_go_round) {
  std::vector<std::int64_t> items;
  for (const Bracket& found : brackets) items.insert(items.end(), {found.lower, found.upper});
  std::ranges::sort(items);
  Stretch best{items.front(), items.back() - items.front() + 1};
  for (std::size_t n = 1; may_go_round && n < items.size(); ++n) {
    const std::int64_t count = size - (items[n] - items[n - 1]) + 1;
    if (count < best.count) best = {items[n], count};
  }
  return best;
}

std::int64_t stride_of(const Shape& size, int dimension) {
  return std::accumulate(size.begin() + dimension + 1, size.end(), std::int64_t{1}, std::multiplies());
}

}  // namespace

FileWindow::FileWindow(const Velocity& velocity, int axis, const GridPoints& points)
    : source_(std::get<FileComponent>(velocity.components[axis])),
      // No wind or current comes near these, so such a value is a fill that the file does not declare.
      absurd_(velocity.domain.on_sphere() ? 900 : 1e19),
      file_(open_array_file(source_.path)),
      corner_(source_.corner),
      size_(source_.size),
      circular_(source_.axes[velocity.domain.dimensions - 1].dimension) {
  std::array<std::vector<Bracket>, 3> brackets;
  for (int along = 0; along < 3; ++along) {
    for (const double coordinate : points[along].coordinates)
      brackets[along].push_back(bracket(source_, velocity.domain, along, coordinate));
    const int dimension = source_.axes[along].dimension;
    if (dimension < 0) continue;
    const std::int64_t size = size_[dimension];
    const Stretch stretch = stretch_of(brackets[along], size, dimension == circular_);
    corner_[dimension] = stretch.first;
    size_[dimension] = stretch.count;
    for (Bracket& found : brackets[along]) {
      for (std::int64_t* item : {&found.lower, &found.upper}) *item = (*item - stretch.first + size) % size;
    }
  }
  for (int along = 0; along < 3; ++along) {
    const std::int64_t stride = stride_of(size_, source_.axes[along].dimension);
    for (const Bracket& found : brackets[along])
      taps_[along].push_back({found.lower * stride, found.upper * stride, found.share});
  }
}

std::vector<double> FileWindow::read_stored(const ArrayInfo& array, Shape corner, const Shape& whole) const {
  corner[circular_] %= source_.size[circular_];
  const std::int64_t past_end = corner[circular_] + whole[circular_] - source_.size[circular_];
  if (past_end <= 0) return to_doubles(file_->read(array, corner, whole));
  Shape size = whole;
  size[circular_] -= past_end;
  const std::vector<double> ending = to_doubles(file_->read(array, corner, size));
  const std::int64_t ending_run = stride_of(size, circular_ - 1);
  corner[circular_] = 0;
  size[circular_] = past_end;
  const std::vector<double> beginning = to_doubles(file_->read(array, corner, size));
  const std::int64_t beginning_run = stride_of(size, circular_ - 1);
  std::vector<double> values;
  for (std::int64_t run = 0; run < std::ssize(ending) / ending_run; ++run) {
    std::copy_n(ending.begin() + run * ending_run, ending_run, std::back_inserter(values));
    std::copy_n(beginning.begin() + run * beginning_run, beginning_run, std::back_inserter(values));
  }
  return values;
}

bool FileWindow::unpack(int level, const std::vector<double>& stored, double* values) const {
  source_.packing.unpack(stored, values);
  const auto is_absurd = [this](double value) { return std::fabs(value) > absurd_; };
  std::int64_t gaps = 0;
  std::int64_t absurd = 0;
  for (std::size_t n = 0; n < stored.size(); ++n) {
    gaps += std::isnan(values[n]) ? 1 : 0;
    absurd += is_absurd(values[n]) ? 1 : 0;
  }
  if (absurd > 0) {
    const auto n = std::find_if(values, values + stored.size(), is_absurd) - values;
    source_.fail(
        fmt::format("level {} holds {:.9g}, which is no plausible speed; if it marks a gap, say so with "
                    "velocity.missing, and otherwise check the units",
                    level, stored[n]));
  }
  return gaps > 0;
}

// The threads read slices across the slowest dimension, each small enough to stay in a cache.
bool FileWindow::read(int level, Buffer<double>& values) const {
  constexpr std::int64_t kSliceValues = 1 << 16;
  const ArrayInfo* array = file_->find(source_.variable);
  if (array == nullptr) source_.fail("the file has changed since the case was read");
  const auto slowest =
      std::ranges::find_if(size_.begin(), size_.end() - 1, [](auto size) { return size > 1; }) -
      size_.begin();
  const std::int64_t layers = size_[slowest];
  const std::int64_t layer_size = size() / layers;
  // Slices would each unpack the same chunks, or pick through the same columns.
  const bool is_whole = !array->lies_in_order();
  const std::int64_t thickness = is_whole ? layers : std::min(pieces(kSliceValues, layer_size), layers);

  const Device& device = values.device();
  const std::int64_t batch = device.is_gpu() ? std::min(layers, 4 * device.threads() * thickness) : layers;
  Buffer<double> for_gpu(device.host(), device.is_gpu() ? batch * layer_size : 0);
  double* const room = device.is_gpu() ? for_gpu.data() : values.data();
  std::atomic<bool> has_gaps = false;
  for (std::int64_t first = 0; first < layers; first += batch) {
    const std::int64_t count = std::min(batch, layers - first);
    for_each_task(device, pieces(count, thickness), [&](std::int64_t slice, int /*worker*/) {
      Shape corner = corner_;
      Shape size = size_;
      if (source_.time_dimension >= 0) corner[source_.time_dimension] = level;
      corner[slowest] += first + slice * thickness;
      size[slowest] = std::min(thickness, count - slice * thickness);
      if (unpack(level, read_stored(*array, corner, size), room + slice * thickness * layer_size))
        has_gaps = true;
    });
    if (device.is_gpu())
      values.upload({room, static_cast<std::size_t>(count * layer_size)}, first * layer_size);
  }
  return has_gaps;
}

}  // namespace isobit::flow
