#include "isobit/advection/remap/cpu/band.hpp"

#include <cstring>

namespace isobit::advection {
namespace {

void widen(Band::Span& span, const double* values, std::int64_t count) {
  constexpr int kChains = 3;
  constexpr int kLanes = kLanesOf<FourLanes>;
  std::array<FourLanes, kChains> low{};
  std::array<FourLanes, kChains> high{};
  std::array<FourLanes, kChains> sum{};  // which alone keeps a NaN
  const auto take = [&](int chain, FourLanes value) ISOBIT_INLINED {
    low[chain] = lesser(low[chain], value);
    high[chain] = greater(high[chain], value);
    sum[chain] += value;
  };
  std::int64_t n = 0;
  while (n + kChains * kLanes <= count) {
    for (int chain = 0; chain < kChains; ++chain, n += kLanes) take(chain, load<FourLanes>(values + n));
  }
  for (; n + kLanes <= count; n += kLanes) take(0, load<FourLanes>(values + n));
  for (; n < count; ++n) take(1, splat<FourLanes>(values[n]));
  for (int chain = 1; chain < kChains; ++chain) {
    low[0] = lesser(low[0], low[chain]);
    high[0] = greater(high[0], high[chain]);
    sum[0] += sum[chain];
  }
  for (int lane = 0; lane < kLanes; ++lane)
    span = {lesser(span.low, low[0][lane]), greater(span.high, high[0][lane])};
  if (!all(sum[0] * 0 == 0)) span.high = INFINITY;
}

}  // namespace

void Band::start(const Bundle& bundle, Kind kind, const flow::Blend& values, int layers) {
  bundle_ = &bundle;
  kind_ = kind;
  source_ = values;
  layers_ = layers;
  items_ = bundle.lines->count + (kind == Kind::kCells || bundle.lines->wraps ? 0 : 1);
  capacity_ = 0;
  first_ = last_ = 0;
}

void Band::cover(int first, int last) { extend(first, last, nullptr); }
void Band::cover(int first, int last, Span& span) { extend(first, last, &span); }

void Band::extend(int first, int last, Span* span) {
  if (capacity_ == 0 || first < origin_ || last > origin_ + capacity_) make_room(first, last);
  if (first_ == last_) {
    // The line's own items come first, so that laps can be copied from them.
    first_ = last_ = std::clamp(0, first, last);
    fill(first_, std::clamp(items_, first_, last), span);
  }
  if (last > last_) fill(last_, last, span);
  if (first < first_) fill(first, first_, span);
}

void Band::make_room(int first, int last) {
  const int width = bundle_->width;
  const int count = last - first;
  const double* old_values = values_.data();
  const std::int64_t old_pitch = layer_pitch();
  const int old_origin = origin_;
  Buffer<double> old;
  if (3 * count > capacity_) {
    const bool is_empty = capacity_ == 0;
    capacity_ = pieces(4 * count, kMostLanes) * kMostLanes;
    const std::size_t size = layers_ * layer_pitch();
    if (size > values_.size() || (!is_empty && layers_ > 1))
      old = std::exchange(values_, Buffer<double>(Device::cpu(), std::max(size, values_.size())));
  }
  origin_ = first - count / 2;
  first_ = std::clamp(first_, first, last);
  last_ = std::clamp(last_, first_, last);
  for (int layer = 0; first_ < last_ && layer < layers_; ++layer) {
    std::memmove(row(first_) + layer * layer_pitch(),
                 old_values + layer * old_pitch + std::int64_t{first_ - old_origin} * width,
                 sizeof(double) * (last_ - first_) * width);
  }
}

// The positions border on those that are held.
void Band::fill(int first, int last, Span* span) {
  const std::int64_t width = bundle_->width;
  for (int layer = 0; layer < layers_; ++layer) {
    const LineStarts& starts = kind_ == Kind::kCells ? bundle_->cells[layer] : bundle_->faces[layer];
    const auto row_at = [&](int position) { return row(position) + layer * layer_pitch(); };
    if (bundle_->lines->wraps) {
      for_each_lap(first, last - first, items_, [&](int done, int position, int count) {
        if (position >= first_ && position + count <= last_) {
          std::copy_n(row_at(position), count * width, row_at(first + done));
        } else {
          read(starts, position, count, row_at(first + done), source_);
        }
      });
      continue;
    }
    const int begin = std::clamp(0, first, last);
    const int end = std::clamp(items_, begin, last);
    if (first < begin) extrapolate(starts, first, begin - first, row_at(first));
    if (begin < end) read(starts, begin, end - begin, row_at(begin), source_);
    if (end < last) extrapolate(starts, end, last - end, row_at(end));
  }
  if (span != nullptr) widen(*span, row(first), (last - first) * width);
  first_ = std::min(first_, first);
  last_ = std::max(last_, last);
}

void Band::read(const LineStarts& starts, int first, int count, double* rows,
                const flow::Blend& values) const {
  const Reach* reach = kind_ == Kind::kSpeeds ? bundle_->lines->reach : nullptr;
  const auto read_from = [&](const flow::Blend blend) ISOBIT_INLINED {
    if (reach == nullptr)
      return starts.read(first, count, rows, [blend](std::int64_t index) { return blend[index]; });
    starts.read(first, count, rows, [blend, reach](std::int64_t index) {
      const double value = blend[index];
      return (reach[index].below | reach[index].above) == 0 ? 0 : value;
    });
  };
  if (values.second == nullptr) return read_from({values.first, nullptr, values.first_weight, 0});
  read_from(values);
}

// Each array of a blend is continued by itself.
void Band::extrapolate(const LineStarts& starts, int first, int count, double* rows) const {
  const int width = bundle_->width;
  const int degree = std::min(kind_ == Kind::kCells ? kCellDegree : kSpeedDegree, items_ - 1);
  const int end = first < 0 ? 0 : items_ - 1;
  const int inward = first < 0 ? 1 : -1;
  const int first_read = first < 0 ? 0 : end - degree;
  const std::array arrays{source_.first, source_.second};
  const std::array weights{source_.first_weight, source_.second_weight};
  for (int term = 0; term < 2 && arrays[term] != nullptr; ++term) {
    double near[(kCellDegree + 1) * kWidestBundle];
    read(starts, first_read, degree + 1, near, {arrays[term], nullptr, 1, 0});
    const double* at_end = near + (end - first_read) * width;
    const auto add = [&, weight = weights[term]](int row, int lane) ISOBIT_INLINED {
      const double value = extrapolated([&](int n) { return at_end[n * inward * width + lane]; }, degree,
                                        (end - first - row) * inward);
      double& sum = rows[row * width + lane];
      sum = term == 0 ? weight * value : fused(weight, value, sum);
    };
    for (int row = 0; width == 1 && row < count; ++row) add(row, 0);
    for (int row = 0; width > 1 && row < count; ++row) {
      for (int lane = 0; lane < width; ++lane) add(row, lane);
    }
  }
}

}  // namespace isobit::advection
