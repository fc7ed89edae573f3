#include "isobit/diagnose/compare/tally.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

namespace isobit::diagnose {
namespace {

std::uint64_t bits(double value) { return std::bit_cast<std::uint64_t>(value); }

// How many numbers of a float format lie between zero and the one nearest to `size`.
std::uint64_t ordinal(double size, int bytes) {
  if (bytes == 8) return bits(size);
  if (bytes == 4 && size <= FLT_MAX) return std::bit_cast<std::uint32_t>(static_cast<float>(size));
  const int fraction_bits = bytes == 4 ? 23 : 10;
  const int lowest = bytes == 4 ? -126 : -14;
  const int exponent = size == 0 ? lowest : std::max(std::ilogb(size), lowest);
  const auto units = static_cast<std::uint64_t>(std::nearbyint(std::ldexp(size, fraction_bits - exponent)));
  return (static_cast<std::uint64_t>(exponent - lowest) << fraction_bits) + units;
}

std::uint64_t ulps_between(double left, double right, int bytes) {
  const std::uint64_t a = ordinal(std::abs(left), bytes);
  const std::uint64_t b = ordinal(std::abs(right), bytes);
  return std::signbit(left) != std::signbit(right) ? a + b : std::max(a, b) - std::min(a, b);
}

}  // namespace

void Tally::note_scale(double value) {
  if (std::abs(value) > scale && std::isfinite(value) && std::ranges::find(fills_, value) == fills_.end()) {
    scale = std::abs(value);
  }
}

void Tally::add_reals(std::int64_t position, std::span<const double> left, std::span<const double> right) {
  // Nearly all pairs are equal and set no new scale, which a vectorised loop can tell for many at once.
  constexpr std::size_t kGroup = 16;
  for (std::size_t start = 0; start < left.size(); start += kGroup) {
    const std::size_t end = std::min(start + kGroup, left.size());
    std::uint64_t notable = end - start < kGroup ? 1 : 0;
    for (std::size_t i = start; i < start + kGroup && end - start == kGroup; ++i) {
      notable |= (bits(left[i]) ^ bits(right[i])) | (std::abs(left[i]) <= scale ? 0 : 1);
    }
    if (notable == 0) count += kGroup;
    for (std::size_t i = start; i < end && notable != 0; ++i) add_reals(position + i, 0, left[i], right[i]);
  }
}

void Tally::add_reals(std::int64_t position, int column, double left, double right) {
  note_scale(left);
  if (bits(left) == bits(right)) {
    ++count;
    shared_nans += std::isnan(left) ? 1 : 0;
    return;
  }
  note_scale(right);
  Sample sample{position, column, left, right};
  if (std::isnan(left) && std::isnan(right)) {
    ++nan_bits;
  } else if (!std::isfinite(left) || !std::isfinite(right)) {
    ++(std::isnan(left) || std::isnan(right) ? nan_against_number : infinite);
    sample.ulps = INFINITY;
  } else if (left == right) {
    ++signed_zeros;
  } else {
    sample.ulps = static_cast<double>(ulps_between(left, right, bytes_));
    note_finite(sample, std::abs(left - right), sample.ulps <= tolerance_.ulps.value_or(-1));
  }
  note(sample);
}

void Tally::add_integers(Sample sample, double distance) {
  note_scale(sample.left);
  note_scale(sample.right);
  sample.ulps = distance;
  note_finite(sample, distance, false);
  note(sample);
}

void Tally::add_texts(std::int64_t position, int column, std::string_view left, std::string_view right) {
  if (left == right) {
    ++count;
    return;
  }
  ++texts;
  const auto quoted = [](std::string_view text) {
    constexpr std::size_t kLongest = 200;
    return '"' + std::string(text.substr(0, kLongest)) + (text.size() > kLongest ? "\"..." : "\"");
  };
  note({position, column, 0, 0, INFINITY, quoted(left), quoted(right)});
}

void Tally::note_finite(const Sample& sample, double difference, bool excused) {
  const int exponent = static_cast<int>(bits(sample.ulps) >> 52) - 1023;
  ++histogram[std::clamp(exponent + 1, 0, kBuckets - 1)];
  note_largest(sample, difference);
  const double size = std::max(std::abs(sample.left), std::abs(sample.right));
  excused = excused || difference <= tolerance_.absolute.value_or(-1) ||
            difference <= tolerance_.relative.value_or(-1) * size;
  if (!excused) largest_unexcused_ = std::max(largest_unexcused_, difference);
}

void Tally::note(const Sample& sample) {
  ++count;
  ++differing;
  note_extremes(sample);
}

// Pairs may come in any order, so ties go to the lower position.
void Tally::note_largest(const Sample& sample, double difference) {
  if (!largest || difference > largest_difference ||
      (difference == largest_difference && sample.position < largest->position)) {
    largest = sample;
    largest_difference = difference;
  }
}

void Tally::note_extremes(const Sample& sample) {
  if (!first || sample.position < first->position) first = sample;
  if (!worst || sample.ulps > worst->ulps ||
      (sample.ulps == worst->ulps && sample.position < worst->position))
    worst = sample;
}

void Tally::renumber(const std::function<std::int64_t(std::int64_t)>& new_position) {
  for (std::optional<Sample>* sample : {&first, &worst, &largest}) {
    if (*sample) (*sample)->position = new_position((*sample)->position);
  }
}

void Tally::merge(const Tally& other) {
  for (const auto counter :
       {&Tally::count, &Tally::differing, &Tally::signed_zeros, &Tally::nan_against_number, &Tally::nan_bits,
        &Tally::shared_nans, &Tally::infinite, &Tally::texts}) {
    this->*counter += other.*counter;
  }
  for (int bucket = 0; bucket < kBuckets; ++bucket) histogram[bucket] += other.histogram[bucket];
  scale = std::max(scale, other.scale);
  largest_unexcused_ = std::max(largest_unexcused_, other.largest_unexcused_);
  if (other.first) note_extremes(*other.first);
  if (other.worst) note_extremes(*other.worst);
  if (other.largest) note_largest(*other.largest, other.largest_difference);
}

bool Tally::within_tolerance() const {
  if (!tolerance_.given()) return differing == 0;
  return nan_against_number + infinite + texts == 0 &&
         largest_unexcused_ <= tolerance_.of_scale.value_or(0) * scale;
}

}  // namespace isobit::diagnose
