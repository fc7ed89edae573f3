#pragma once

#include <algorithm>
#include <map>

#include "isobit/diagnose/compare/file_pair.hpp"
#include "isobit/diagnose/compare/text_reader.hpp"

namespace isobit::diagnose {

/// The arrays that the tokens of two texts or tables are sorted into, by the name of their column or label.
class TextArrays {
 public:
  explicit TextArrays(const FilePair& pair) : pair_(pair) {}

  ArrayComparison& named(const std::string& name) {
    // A text may have as many labels as lines.
    constexpr std::size_t kMostArrays = 2000;
    const auto found = arrays_.find(name);
    if (found != arrays_.end()) return *found->second;
    if (arrays_.size() >= kMostArrays && name != "others" && name != "text" && name != "layout" &&
        !pair_.ignores(name))
      return named("others");
    return *(arrays_[name] = &pair_.add(name));
  }

  /// Says which time the following tokens belong to.
  void set_time(double time) { time_ = time; }

  void add(ArrayComparison& array, std::int64_t line, int column, const Token& left, const Token& right) {
    const bool was_equal = array.tally.differing == 0;
    add_tokens(array.tally, line, column, left, right);
    if (was_equal && array.tally.differing > 0) array.first_time = time_;
    if (left.is_number && most_digits_ < kEnoughDigits)
      most_digits_ = std::max(most_digits_, rounded_digits(left));
  }

  void finish() const {
    if (most_digits_ == 0 || most_digits_ >= kEnoughDigits || pair_.comparison.are_isobit_runs) return;
    pair_.note(
        "no number has more than " + std::to_string(most_digits_) +
        " digits; if they were rounded for printing, smaller differences are hidden (%.17g shows all)");
  }

 private:
  // The shortest form of a double that reads back the same nearly always has this many.
  static constexpr int kEnoughDigits = 15;

  const FilePair& pair_;
  std::map<std::string, ArrayComparison*> arrays_;
  std::optional<double> time_;
  int most_digits_ = 0;
};

}  // namespace isobit::diagnose
