#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace isobit::diagnose {

/// How far two numbers may differ. Meeting any one of those given is enough.
struct Tolerance {
  std::optional<double> ulps;
  std::optional<double> relative;  ///< of the larger of the two
  std::optional<double> absolute;
  std::optional<double> of_scale;  ///< of the largest magnitude in the array

  bool given() const { return ulps || relative || absolute || of_scale; }
};

/// Two values that differ, and where.
struct Sample {
  /// Row-major position in an array, or line in a text. Samples are ordered by it.
  std::int64_t position = 0;
  int column = 0;  ///< in a text
  double left = 0;
  double right = 0;
  double ulps = 0;
  /// For integers and text, which the doubles above cannot show.
  std::string left_text, right_text;
};

/// What the pairs of values of one array add up to, in constant memory.
class Tally {
 public:
  /// Bucket 0 is under one ulp, and bucket b from 2^(b-1) to 2^b - 1.
  static constexpr int kBuckets = 66;

  Tally() = default;
  /// Ulps are those of a float of `bytes` bytes. `fills` mark missing data, and do not count towards the
  /// scale.
  explicit Tally(const Tolerance& tolerance, int bytes = 8, std::vector<double> fills = {})
      : tolerance_(tolerance), bytes_(bytes), fills_(std::move(fills)) {}

  /// Pairs at consecutive positions.
  void add_reals(std::int64_t position, std::span<const double> left, std::span<const double> right);
  void add_reals(std::int64_t position, int column, double left, double right);
  /// A finite value that both sides have.
  void add_equal(double value) {
    ++count;
    if (std::abs(value) > scale) note_scale(value);
  }
  /// Integers that differ. No number of ulps excuses that.
  void add_integers(Sample sample, double distance);
  void add_texts(std::int64_t position, int column, std::string_view left, std::string_view right);

  /// Turns the samples' positions into others, in the same order.
  void renumber(const std::function<std::int64_t(std::int64_t)>& new_position);
  /// Takes in the pairs of a tally with the same tolerance.
  void merge(const Tally& other);

  bool within_tolerance() const;

  std::int64_t count = 0;
  std::int64_t differing = 0;
  std::int64_t signed_zeros = 0;
  std::int64_t nan_against_number = 0;
  std::int64_t nan_bits = 0;     ///< both are NaNs, of other signs or payloads
  std::int64_t shared_nans = 0;  ///< with equal bits
  std::int64_t infinite = 0;     ///< an infinity against anything but a NaN
  std::int64_t texts = 0;
  std::array<std::int64_t, kBuckets> histogram{};
  double scale = 0;  ///< the largest finite magnitude on either side
  double largest_difference = 0;
  std::optional<Sample> first;
  std::optional<Sample> worst;    ///< in ulps
  std::optional<Sample> largest;  ///< in absolute terms

 private:
  void note_scale(double value);
  void note_finite(const Sample& sample, double difference, bool excused);
  void note(const Sample& sample);
  void note_largest(const Sample& sample, double difference);
  void note_extremes(const Sample& sample);

  Tolerance tolerance_;
  int bytes_ = 8;
  std::vector<double> fills_;
  double largest_unexcused_ = -1;  // the scale is known only at the end
};

}  // namespace isobit::diagnose
