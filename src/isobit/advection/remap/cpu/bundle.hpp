#pragma once

#include <array>
#include <cstdint>

#include "isobit/advection/remap/cpu/piece.hpp"
#include "isobit/advection/remap/site.hpp"
#include "isobit/compute/segments.hpp"

namespace isobit::advection {

/// Where some lines start in an array of cells or of faces. In a copy of them, the items at one position form
/// a row of `width` values.
class LineStarts {
 public:
  void clear(int stride, int width) {
    stride_ = stride;
    width_ = width;
    lines_ = 0;
    run_count_ = 0;
    is_spaced_ = false;
  }
  /// Adds `count` lines whose starts are `step` apart.
  void add(std::int64_t start, int count, std::int64_t step) {
    if (lines_ == 0 || start != starts_[lines_ - 1] + 1) runs_[run_count_++] = lines_;
    is_spaced_ = is_spaced_ || (step != 1 && count > 1);
    std::int64_t* const starts = &starts_[lines_];
    for (int n = 0; n < count; ++n) starts[n] = start + n * step;
    lines_ += count;
    runs_[run_count_] = lines_;
  }

  std::int64_t index(int line, int position) const { return starts_[line] + position * stride_; }

  /// Calls `visit(place, index, length)` for the items of `count` positions, in runs that are adjacent both
  /// in the array, from `index`, and in a copy, from `place`.
  template <class Visit>
  ISOBIT_INLINE void for_each_run(int first, int count, const Visit& visit) const {
    constexpr int kShortestRun = 6;
    if (width_ == 1 && stride_ == 1) return visit(0, index(0, first), count);
    if (width_ == 1) {
      for (int row = 0; row < count; ++row) visit(row, index(0, first + row), 1);
    } else if (is_spaced_ || lines_ < kShortestRun * run_count_) {
      for (int line = 0; line < lines_; ++line) {
        for (int row = 0; row < count; ++row) visit(row * width_ + line, index(line, first + row), 1);
      }
    } else {
      for (int run = 0; run < run_count_; ++run) {
        const int line = runs_[run];
        const int length = runs_[run + 1] - line;
        for (int row = 0; row < count; ++row) visit(row * width_ + line, index(line, first + row), length);
      }
    }
  }

  /// Copies `item(index)` for `count` positions. Lanes without a line repeat the last.
  template <class Item>
  ISOBIT_INLINE void read(int first, int count, double* rows, const Item item) const {
    for_each_run(first, count, [&](int place, std::int64_t index, int length) ISOBIT_INLINED {
      copy_run(length, rows + place, [&](std::int64_t n) ISOBIT_INLINED { return item(index + n); });
    });
    for (int row = 0; lines_ < width_ && row < count; ++row, rows += width_)
      std::fill(rows + lines_, rows + width_, rows[lines_ - 1]);
  }
  void copy(int first, int count, double* rows, const double* array) const;
  void write(int first, int count, const double* rows, double* array) const;

 private:
  // Runs are short, so a last block that overlaps the one before beats a compiler's own remainder loops.
  template <class Item>
  ISOBIT_INLINE static void copy_run(int length, double* __restrict to, const Item& item) {
    const auto copy_block = [&](std::int64_t first) ISOBIT_INLINED {
      ISOBIT_INDEPENDENT_ITEMS
      for (std::int64_t n = first; n < first + kMostLanes; ++n) to[n] = item(n);
    };
    if (length < kMostLanes) {
      ISOBIT_UNROLLED
      for (int n = 0; n < length; ++n) to[n] = item(n);
      return;
    }
    for (std::int64_t first = 0; first < length - kMostLanes; first += kMostLanes) copy_block(first);
    copy_block(length - kMostLanes);
  }

  std::int64_t stride_ = 1;
  int width_ = 1;
  int lines_ = 0;
  int run_count_ = 0;
  bool is_spaced_ = false;  ///< so that the runs mean nothing
  std::array<std::int64_t, kWidestBundle> starts_{};
  std::array<int, kWidestBundle + 1> runs_{};  ///< the first line of each, and then the number of lines
};

/// Lines that are swept together: one, whose faces then lie side by side in the lanes, or many, which each
/// have a lane. The transverse term also reads the lines beside them, as further layers.
struct Bundle {
  static constexpr int kMostLayers = 5;

  /// Takes `count` lines from the number `first` on.
  void take(const Sweep& sweep, int first, int count, bool is_lengthwise);

  const Lines* lines = nullptr;
  int first_line = 0;
  int line_count = 0;
  int width = 1;
  int layers = 1;
  std::array<LineStarts, kMostLayers> cells;
  std::array<LineStarts, kMostLayers> faces;
  Neighbours neighbours;

 private:
  void begin_layer(int layer);
  void add_neighbours();
};

/// Calls `visit(done, position, count)` for the laps that `count` positions make round a periodic line.
template <class Visit>
ISOBIT_INLINE void for_each_lap(int first, int count, int period, const Visit& visit) {
  for (int done = 0, position = wrapped(first, period); done < count; position = 0) {
    const int lap = std::min(count - done, period - position);
    visit(done, position, lap);
    done += lap;
  }
}

}  // namespace isobit::advection
