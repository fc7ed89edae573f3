#pragma once

#include "isobit/advection/remap/cpu/bundle.hpp"
#include "isobit/compute/buffer.hpp"

namespace isobit::advection {

/// A copy of some positions of a bundle's lines, row by row, that slides along them. Beyond their ends it
/// holds what a Site would read there, so that lanes need not care for ends.
class Band {
 public:
  enum class Kind : std::uint8_t {
    kCells,
    kFaces,
    kSpeeds,  ///< at faces, and 0 where both sides are masked, since anything may stand there
  };

  /// The least and the greatest of some values and 0. One is not finite if a value is not.
  struct Span {
    double low = 0;
    double high = 0;
  };

  /// Empties it. The bundle must outlive its use.
  void start(const Bundle& bundle, Kind kind, const flow::Blend& values, int layers);
  /// Makes sure that it holds the positions from `first` up to `last`. Earlier ones may be dropped.
  void cover(int first, int last);
  /// The same, and widens `span` by the new values of the bundle's own lines.
  void cover(int first, int last, Span& span);

  /// Valid until the next `cover`.
  double* row(int position) { return values_.data() + std::int64_t{position - origin_} * bundle_->width; }
  /// From a row to the same of the next layer. Bands that have covered the same agree in it.
  std::int64_t layer_pitch() const { return std::int64_t{capacity_} * bundle_->width; }
  int last() const { return last_; }

 private:
  void make_room(int first, int last);
  void extend(int first, int last, Span* span);
  void fill(int first, int last, Span* span);
  void read(const LineStarts& starts, int first, int count, double* rows, const flow::Blend& values) const;
  void extrapolate(const LineStarts& starts, int first, int count, double* rows) const;

  const Bundle* bundle_ = nullptr;
  Kind kind_ = Kind::kCells;
  flow::Blend source_;
  int layers_ = 1;
  int items_ = 0;  ///< of a line
  Buffer<double> values_;
  // In positions.
  int capacity_ = 0;
  int origin_ = 0;
  int first_ = 0;
  int last_ = 0;
};

}  // namespace isobit::advection
