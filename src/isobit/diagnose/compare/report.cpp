#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "isobit/diagnose/compare/compare.hpp"

namespace isobit::diagnose {
namespace {

std::string place(const ArrayComparison& array, const Sample& sample) {
  if (!array.shape) return fmt::format("line {}, column {}", sample.position, sample.column);
  return array.shape->empty() ? "the value"
                              : fmt::format("[{}]", fmt::join(index_at(sample.position, *array.shape), ", "));
}

// All its digits, and its bits.
std::string number_text(double value) {
  if (std::isnan(value)) return fmt::format("nan  (bits {:016x})", std::bit_cast<std::uint64_t>(value));
  return std::isinf(value) ? fmt::format("{}", value) : fmt::format("{:<24.17g} {:a}", value, value);
}

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, '?');
  return text;
}

std::string sample_text(const ArrayComparison& array, const std::string& role, const Sample& sample) {
  const auto side = [](const std::string& text, double value) {
    return text.empty() ? number_text(value) : printable(text);
  };
  const std::string distance =
      std::isinf(sample.ulps) || !sample.left_text.empty()
          ? ""
          : fmt::format(", {:.{}g} ulp apart", sample.ulps, sample.ulps < 1e9 ? 9 : 3);
  return fmt::format("  {:<9} {}{}\n    left    {}\n    right   {}\n", role, place(array, sample), distance,
                     side(sample.left_text, sample.left), side(sample.right_text, sample.right));
}

// Neighbouring buckets are joined once they are wide, to keep the histogram on a line or two.
std::vector<std::pair<std::string, std::int64_t>> bins(const Tally& tally) {
  std::vector<std::pair<std::string, std::int64_t>> found;
  for (int first = 0; first < Tally::kBuckets;) {
    const int width = first < 5 ? 1 : first < 17 ? 4 : 8;
    std::int64_t count = 0;
    for (int bucket = first; bucket < std::min(first + width, Tally::kBuckets); ++bucket)
      count += tally.histogram[bucket];
    const std::string range = first < 2 ? (first == 0 ? "under 1" : "1")
                              : first < 17
                                  ? fmt::format("{}-{}", 1 << (first - 1), (1 << (first + width - 1)) - 1)
                                  : fmt::format("2^{}-2^{}", first - 1, first + width - 1);
    if (count > 0) found.emplace_back(range, count);
    first += width;
  }
  return found;
}

struct Oddity {
  const char* key;
  const char* text;
  std::int64_t count;
};

std::array<Oddity, 6> oddities(const Tally& tally) {
  return {{{"signed_zeros", "signed zeros (+0 against -0)", tally.signed_zeros},
           {"nan_against_number", "NaN against a number", tally.nan_against_number},
           {"nan_bits", "NaN against a NaN with other bits", tally.nan_bits},
           {"infinite", "infinity against another number", tally.infinite},
           {"texts", "texts that differ", tally.texts},
           {"shared_nans", "NaN on both sides", tally.shared_nans}}};
}

std::string description(const ArrayComparison& array) {
  if (array.type.empty()) return "";
  return array.shape && !array.shape->empty()
             ? fmt::format(" ({}, {})", array.type, fmt::join(*array.shape, " x "))
             : " (" + array.type + ")";
}

std::string array_text(const ArrayComparison& array) {
  const Tally& tally = array.tally;
  std::string text = array.name + description(array) + ": ";
  if (array.equal())
    return text +
           (tally.shared_nans > 0 ? fmt::format("equal, with {} NaN\n", tally.shared_nans) : "equal\n");
  if (!array.mismatch.empty()) text += array.mismatch + (tally.count > 0 ? "; in the common part, " : "\n");
  if (tally.count > 0)
    text += fmt::format("{} of {} differ{}\n", tally.differing, tally.count,
                        array.passes() ? ", within tolerance" : "");
  if (!tally.first || !tally.worst) return text;

  std::vector<std::string> counts;
  for (const auto& [range, count] : bins(tally)) counts.push_back(fmt::format("{}: {}", range, count));
  if (!counts.empty())
    text += fmt::format("  {:<9} {}\n", tally.worst->left_text.empty() ? "ulps" : "distance",
                        fmt::join(counts, "   "));
  for (const Oddity& oddity : oddities(tally)) {
    if (oddity.count > 0) text += fmt::format("  {:<9} {}\n", oddity.count, oddity.text);
  }
  if (tally.largest) {
    text += fmt::format("  largest   {:.3g} at {}, which is {:.3g} of the scale {:.6g}\n",
                        tally.largest_difference, place(array, *tally.largest),
                        tally.largest_difference / tally.scale, tally.scale);
  }
  const bool same =
      tally.first->position == tally.worst->position && tally.first->column == tally.worst->column;
  return text + (same
                     ? sample_text(array, "first and worst", *tally.first)
                     : sample_text(array, "first", *tally.first) + sample_text(array, "worst", *tally.worst));
}

// A long setting, such as a map, is shown from where the sides part.
std::string excerpt(const std::string& text, const std::string& other) {
  constexpr std::size_t kLongest = 60;
  const std::size_t shared = std::ranges::mismatch(text, other).in1 - text.begin();
  const std::size_t first = shared < kLongest / 2 ? 0 : shared - kLongest / 4;
  std::string shown =
      (first > 0 ? "..." : "") + text.substr(first, kLongest) + (text.size() > first + kLongest ? "..." : "");
  std::ranges::replace(shown, '\n', '/');
  return shown;
}

// JSON has no infinities or NaNs.
Value number_value(double value) {
  return std::isfinite(value) ? Value(value) : Value(fmt::format("{}", value));
}

Value sample_value(const ArrayComparison& array, const Sample& sample) {
  Value value;
  if (array.shape) {
    value["index"] = index_at(sample.position, *array.shape);
  } else {
    value["line"] = sample.position;
    value["column"] = sample.column;
  }
  value["left"] = sample.left_text.empty() ? number_value(sample.left) : sample.left_text;
  value["right"] = sample.right_text.empty() ? number_value(sample.right) : sample.right_text;
  value["ulps"] = number_value(sample.ulps);
  return value;
}

Value array_value(const ArrayComparison& array) {
  const Tally& tally = array.tally;
  Value value;
  value["name"] = array.name;
  value["equal"] = array.equal();
  value["passes"] = array.passes();
  if (!array.type.empty()) value["type"] = array.type;
  if (array.shape) value["shape"] = *array.shape;
  if (!array.mismatch.empty()) value["mismatch"] = array.mismatch;
  value["count"] = tally.count;
  value["differing"] = tally.differing;
  for (const Oddity& oddity : oddities(tally)) value[oddity.key] = oddity.count;
  value["scale"] = tally.scale;
  value["largest_difference"] = number_value(tally.largest_difference);
  value["histogram"] = Value::table();
  for (const auto& [range, count] : bins(tally)) value["histogram"][range] = count;
  if (tally.first) value["first"] = sample_value(array, *tally.first);
  if (tally.worst) value["worst"] = sample_value(array, *tally.worst);
  if (tally.largest) value["largest"] = sample_value(array, *tally.largest);
  return value;
}

}  // namespace

std::string to_text(const Comparison& comparison) {
  constexpr int kMostEqualShown = 40;
  const auto equal = std::ranges::count_if(comparison.arrays, &ArrayComparison::equal);
  std::string text =
      equal > kMostEqualShown ? fmt::format("{} arrays are equal; --json lists them\n", equal) : "";
  for (const ArrayComparison& array : comparison.arrays) {
    if (!array.equal() || equal <= kMostEqualShown) text += array_text(array);
  }
  text += "\n";
  for (const std::string& note : comparison.notes) text += "Note: " + note + "\n";
  if (comparison.are_isobit_runs)
    text += comparison.settings.empty() ? "The settings are the same.\n" : "Settings that differ:\n";
  for (const auto& [key, left, right] : comparison.settings)
    text += fmt::format("  {}: {} against {}\n", key, excerpt(left, right), excerpt(right, left));
  if (const ArrayComparison* earliest = comparison.earliest()) {
    text += fmt::format("The first output time that differs is {}, in {}.\n",
                        earliest->first_time.value_or(0), earliest->name);
  }
  const auto total = std::ssize(comparison.arrays);
  if (equal == total) return text + "Equal.\n";
  if (comparison.passes())
    return text + fmt::format("Within tolerance: {} of {} arrays differ.\n", total - equal, total);
  return text + fmt::format("Different: {} of {} arrays.\n",
                            total - std::ranges::count_if(comparison.arrays, &ArrayComparison::passes),
                            total);
}

Value to_value(const Comparison& comparison) {
  Value value;
  value["equal"] = comparison.equal();
  value["passes"] = comparison.passes();
  if (const ArrayComparison* earliest = comparison.earliest())
    value["first_time"] = number_value(earliest->first_time.value_or(0));
  if (comparison.are_isobit_runs) value["settings"] = Value::table();
  for (const auto& [key, left, right] : comparison.settings)
    value["settings"][key] = std::vector{left, right};
  value["notes"] = comparison.notes;
  value["arrays"] = Value::array();
  for (const ArrayComparison& array : comparison.arrays) value["arrays"].push_back(array_value(array));
  return value;
}

}  // namespace isobit::diagnose
