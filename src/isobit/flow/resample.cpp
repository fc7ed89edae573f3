#include "isobit/flow/resample.hpp"

#include <utility>

#include "isobit/compute/launch.hpp"

namespace isobit::flow {
namespace {

constexpr int kColumns = 512;

/// Resamples some columns a row at a time. The file's rows are interpolated along x once for all the rows of
/// faces between them, and the rest vectorises.
class Columns {
 public:
  Columns(const Resample& resample, int first)
      : resample_(resample), first_(first), count_(std::min(kColumns, resample.faces.x - first)) {}

  void fill_row(int j, int k) {
    const Tap across = resample_.taps[1][j];
    const Tap up = resample_.taps[2][k];
    const double factor = resample_.row_factors[j];
    double* __restrict values = resample_.velocity + resample_.faces.index(first_, j, k);
    const auto [near_lower, near_upper] = rows_of(layers_[0], up.lower, across);
    if (up.share == 0) {
      for (int n = 0; n < count_; ++n) values[n] = across.between(near_lower[n], near_upper[n]) * factor;
      return;
    }
    const auto [far_lower, far_upper] = rows_of(layers_[1], up.upper, across);
    for (int n = 0; n < count_; ++n) {
      values[n] = up.between(across.between(near_lower[n], near_upper[n]),
                             across.between(far_lower[n], far_upper[n])) *
                  factor;
    }
  }

 private:
  struct Row {
    std::int64_t offset = -1;
    std::array<double, kColumns> values;
  };
  using Pair = std::array<Row, 2>;

  std::array<const double*, 2> rows_of(Pair& pair, std::int64_t layer, const Tap& across) const {
    const std::int64_t lower = layer + across.lower;
    const std::int64_t upper = across.share == 0 ? lower : layer + across.upper;
    const bool is_turned = pair[1].offset == lower || (pair[0].offset == upper && upper != lower);
    const double* first = hold(pair[is_turned ? 1 : 0], lower);
    return {first, upper == lower ? first : hold(pair[is_turned ? 0 : 1], upper)};
  }

  const double* hold(Row& row, std::int64_t offset) const {
    if (std::exchange(row.offset, offset) != offset) {
      const Resample resample = resample_;
      for (int n = 0; n < count_; ++n) row.values[n] = resample.along<0>({first_ + n, 0, 0}, offset);
    }
    return row.values.data();
  }

  const Resample& resample_;
  int first_;
  int count_;
  std::array<Pair, 2> layers_;
};

}  // namespace

void run(const Device& device, const Resample& resample) {
  const Extent& faces = resample.faces;
  if (device.is_gpu()) return launch(device, faces, resample);
  const std::int64_t strips = pieces(faces.x, kColumns);
  const std::int64_t height = 64 * kColumns / std::min(faces.x, kColumns);
  for_each_task(device, strips * pieces(faces.rows(), height), [&](std::int64_t task, int /*worker*/) {
    Columns columns(resample, static_cast<int>(task % strips) * kColumns);
    const std::int64_t first = task / strips * height;
    for (std::int64_t row = first; row < std::min(first + height, faces.rows()); ++row)
      columns.fill_row(static_cast<int>(row % faces.y), static_cast<int>(row / faces.y));
  });
}

}  // namespace isobit::flow
