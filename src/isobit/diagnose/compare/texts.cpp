#include <fmt/format.h>

#include "isobit/diagnose/compare/text_arrays.hpp"

namespace isobit::diagnose {
namespace {

// Names each number after the words before it on its line, or else after its column's heading.
class Labeller {
 public:
  void start_line() {
    if (numbers_ == 0 && !words_.empty()) {
      headings_ = std::move(words_);
      columns_.clear();
    }
    words_.clear();
    label_.clear();
    numbers_ = since_label_ = 0;
  }

  void see_word(const std::string& word) {
    if (word.find_first_not_of("#%!*-") == std::string::npos) return;
    if (since_label_ > 0) label_.clear();
    since_label_ = 0;
    if (label_.size() < kLongestLabel) label_ += (label_.empty() ? "" : " ") + word.substr(0, kLongestLabel);
    if (words_.size() < kMostColumns) words_.push_back(word);
  }

  struct Column {
    ArrayComparison* array;
    bool is_time;
  };

  Column see_number(TextArrays& arrays) {
    ++numbers_;
    const std::size_t index = std::min(since_label_++, kMostColumns);
    if (!label_.empty()) {
      return {&arrays.named(index == 0 ? label_ : label_ + " " + ordinal(index)),
              index == 0 && names_time(label_)};
    }
    while (columns_.size() <= index) {
      const std::size_t next = columns_.size();
      const std::string name = next < headings_.size() ? headings_[next] : "column " + ordinal(next);
      columns_.push_back({&arrays.named(name), names_time(name)});
    }
    return columns_[index];
  }

  /// A line of words heads the columns only if it has one for each.
  void check_headings(const TokenReader& row) {
    if (columns_.empty() && row.tokens_on_line() != headings_.size()) headings_.clear();
  }

 private:
  static constexpr std::size_t kMostColumns = 32;
  static constexpr std::size_t kLongestLabel = 40;

  static std::string ordinal(std::size_t index) {
    return fmt::format("{}{}", index + 1, index == kMostColumns ? " and on" : "");
  }

  std::vector<std::string> headings_;
  std::vector<Column> columns_;
  std::vector<std::string> words_;
  std::string label_;
  std::size_t numbers_ = 0;
  std::size_t since_label_ = 0;
};

// Numbers are paired in their order, so that an extra word or line of words does not shift them.
class TextComparer {
 public:
  explicit TextComparer(const FilePair& pair)
      : pair_(pair), arrays_(pair), left_(pair.left), right_(pair.right) {}

  void run() {
    advance_left();
    has_right_ = right_.next();
    while (has_left_ || has_right_) {
      const bool left_word = has_left_ && !left_.token().is_number;
      const bool right_word = has_right_ && !right_.token().is_number;
      if (left_word || right_word) {
        take_words(left_word, right_word);
      } else if (has_left_ && has_right_) {
        take_numbers();
      } else {
        skip_number();
      }
    }
    if (left_count_ != right_count_) {
      std::string& mismatch = arrays_.named("layout").mismatch;
      mismatch = fmt::format("{} numbers against {}{}{}", left_count_, right_count_,
                             mismatch.empty() ? "" : "; ", mismatch);
    }
    arrays_.finish();
  }

 private:
  void advance_left() {
    has_left_ = left_.next();
    if (!has_left_ || left_.column() != 1) return;
    labeller_.start_line();
    if (left_.token().is_number) labeller_.check_headings(left_);
  }

  void take_words(bool on_left, bool on_right) {
    const Token nothing;
    const TokenReader& place = on_left ? left_ : right_;
    arrays_.add(arrays_.named("text"), place.line(), place.column(), on_left ? left_.token() : nothing,
                on_right ? right_.token() : nothing);
    if (on_left) {
      labeller_.see_word(left_.token().text);
      advance_left();
    }
    if (on_right) has_right_ = right_.next();
  }

  void take_numbers() {
    const Token& a = left_.token();
    const Token& b = right_.token();
    if (left_.follows_comma() && right_.follows_comma() && a.value == b.value && a.value != 0 &&
        a.text.size() != b.text.size() &&
        (a.text + b.text).find_first_not_of("0123456789") == std::string::npos) {
      throw InputError({pair_.left.string(), static_cast<int>(left_.line())},
                       fmt::format("\",{}\" and \",{}\" differ if the comma is a decimal mark; use decimal "
                                   "points, or .csv files with semicolons",
                                   a.text, b.text));
    }
    if ((left_.line() != left_line_) != (right_.line() != right_line_) && !layout_differs_) {
      layout_differs_ = true;
      arrays_.named("layout").mismatch =
          fmt::format("line {} on the left and line {} on the right hold different counts of numbers",
                      left_line_, right_line_);
    }
    left_line_ = left_.line();
    right_line_ = right_.line();
    const Labeller::Column column = labeller_.see_number(arrays_);
    if (column.is_time) arrays_.set_time(a.value);
    arrays_.add(*column.array, left_.line(), left_.column(), a, b);
    ++left_count_;
    ++right_count_;
    advance_left();
    has_right_ = right_.next();
  }

  void skip_number() {
    ++(has_left_ ? left_count_ : right_count_);
    if (has_left_) return advance_left();
    has_right_ = right_.next();
  }

  const FilePair& pair_;
  TextArrays arrays_;
  Labeller labeller_;
  TokenReader left_, right_;
  bool has_left_ = false, has_right_ = false;
  std::int64_t left_count_ = 0, right_count_ = 0;
  std::int64_t left_line_ = 0, right_line_ = 0;  // of the last numbers
  bool layout_differs_ = false;
};

}  // namespace

void compare_texts(const FilePair& pair) { TextComparer(pair).run(); }

}  // namespace isobit::diagnose
