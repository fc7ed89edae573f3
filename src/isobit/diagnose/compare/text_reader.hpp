#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "isobit/diagnose/compare/text_token.hpp"

namespace isobit::diagnose {

/// A text file's characters, without a byte-order mark and with every kind of line end as '\n'.
class CharacterReader {
 public:
  static constexpr int kEnd = -1;

  explicit CharacterReader(const std::filesystem::path& path);

  int next() {
    if (at_ == buffer_.size() && !refill()) return kEnd;
    const auto c = static_cast<unsigned char>(buffer_[at_++]);
    line_ += c == '\n' ? 1 : 0;
    return c;
  }
  /// Moves some of the next characters to `text`, up to the first that `ends` accepts, as it must '\n'.
  template <class Ends>
  void take_run(std::string& text, const Ends& ends) {
    const std::string_view rest = ahead();
    const std::size_t length = std::ranges::find_if(rest, ends) - rest.begin();
    text += rest.substr(0, length);
    at_ += length;
  }
  /// Of the character that comes next.
  std::int64_t line() const { return line_; }
  /// Some of what comes next.
  std::string_view ahead() const { return std::string_view(buffer_).substr(at_); }
  /// Refuses a token that is too long to be anything but a mistake.
  void limit(const std::string& token, std::int64_t first_line) const;

 private:
  bool refill();

  std::filesystem::path path_;
  std::ifstream file_;
  std::string buffer_;
  std::size_t at_ = 0;
  std::int64_t line_ = 1;
  bool after_return_ = false;
};

/// The numbers and words of any text. Spaces, quotes, brackets and the marks , ; : = | only separate them.
class TokenReader {
 public:
  explicit TokenReader(const std::filesystem::path& path) : characters_(path) {}

  /// Moves to the next token; false at the end.
  bool next();
  const Token& token() const { return token_; }
  std::int64_t line() const { return line_; }
  /// Which token of its line it is, from 1.
  int column() const { return column_; }
  /// A guess at how many tokens are left on the line, this one included.
  std::size_t tokens_on_line() const;
  /// Whether it follows a digit and a comma directly, as decimals do in some countries.
  bool follows_comma() const { return follows_comma_; }

 private:
  CharacterReader characters_;
  std::string run_;  // what lies between two separators
  std::size_t used_ = 0;
  int ended_by_ = 0;
  Token token_;
  std::int64_t line_ = 0;
  int column_ = 0;
  bool follows_comma_ = false;
};

/// The rows of a CSV file that are not empty. The delimiter is a comma, a semicolon, a tab or a bar; beside
/// the last three, a comma may be the decimal mark.
class RowReader {
 public:
  explicit RowReader(const std::filesystem::path& path);

  /// Reads the next row's cells, less the empty ones at its end; false at the end of the file.
  bool next(std::vector<Token>& cells);
  std::int64_t line() const { return line_; }

 private:
  int read_cell(Token& cell);

  CharacterReader characters_;
  char delimiter_ = ',';
  std::int64_t line_ = 0;
};

}  // namespace isobit::diagnose
