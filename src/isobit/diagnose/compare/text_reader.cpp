#include "isobit/diagnose/compare/text_reader.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "isobit/compute/errors.hpp"

namespace isobit::diagnose {
namespace {

constexpr std::string_view kDigits = "0123456789";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_separator(int c) {
  static constexpr auto kTable = [] {
    std::array<bool, 256> table{};
    for (const unsigned char mark : std::string_view(" \t\n\v\f\x1A,;:=|\"'()[]{}")) table[mark] = true;
    return table;
  }();
  return kTable[c];
}

std::size_t parse_unsigned(std::string_view text, double& value,
                           std::chars_format format = std::chars_format::general) {
  if (text.starts_with('-')) return 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, format);
  return error == std::errc() ? end - text.data() : 0;
}

// Fortran writes 1.5D+10, and drops the letter from an exponent of three digits: 1.5-100.
std::size_t with_fortran_exponent(std::string_view text, std::size_t length, double& value) {
  const std::string_view rest = text.substr(length);
  const bool lettered = rest[0] == 'D' || rest[0] == 'd';
  const bool bare = (rest[0] == '+' || rest[0] == '-') && rest.size() == 4 &&
                    rest.find_first_not_of(kDigits, 1) == std::string_view::npos;
  if (!(lettered || bare) || text.find('.') >= length) return length;
  const std::string plain =
      std::string(text.substr(0, length)).append("e").append(rest.substr(lettered ? 1 : 0));
  double whole = 0;
  const std::size_t longer = parse_unsigned(plain, whole);
  if (longer <= length) return length;
  value = whole;
  return lettered ? longer : longer - 1;
}

// Without its sign and leading zeros; nothing if it is not a plain integer.
std::string_view integer_digits(std::string_view text) {
  if (text.find_first_not_of(kDigits, 1) != std::string_view::npos || text[0] == '.') return {};
  return text.substr(std::min(text.find_first_not_of("+-0"), text.size() - 1));
}

void trim(std::string& text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\x1A'; };
  for (;;) {
    const std::size_t blank = text.ends_with("\u00A0") ? 2 : !text.empty() && is_blank(text.back()) ? 1 : 0;
    if (blank == 0) break;
    text.resize(text.size() - blank);
  }
  while (text.starts_with("\u00A0") || (!text.empty() && is_blank(text[0])))
    text.erase(0, is_blank(text[0]) ? 1 : 2);
}

// The mark that most lines have outside quotes. Ties go against the comma, which may be a decimal mark.
char find_delimiter(std::string_view start) {
  if (start.starts_with("sep=") && start.size() > 4) return start[4];
  const auto lines_with = [start](char mark) {
    int lines = 0;
    bool quoted = false;
    bool seen = false;
    for (const char c : start.substr(0, 1 << 14)) {
      quoted = quoted != (c == '"');
      lines += !quoted && !seen && c == mark ? 1 : 0;
      seen = c != '\n' && (seen || (!quoted && c == mark));
    }
    return lines;
  };
  const char mark = std::ranges::max({';', '\t', '|'}, {}, lines_with);
  return lines_with(mark) > 0 && 2 * lines_with(mark) >= lines_with(',') + 1 ? mark : ',';
}

}  // namespace

std::size_t parse_number(std::string_view text, double& value) {
  constexpr std::string_view kMinus = "\u2212";
  const bool negative = text.starts_with('-') || text.starts_with(kMinus);
  const std::size_t sign = text.starts_with(kMinus)            ? kMinus.size()
                           : negative || text.starts_with('+') ? 1
                                                               : 0;
  text.remove_prefix(sign);
  std::size_t length = 0;
  if (text.starts_with("0x") || text.starts_with("0X")) {
    // Without an exponent it is a bit pattern or a hash, which a double would round.
    if (text.find_first_of("pP") != std::string_view::npos)
      length = parse_unsigned(text.substr(2), value, std::chars_format::hex);
    length += length > 0 ? 2 : 0;
  } else {
    length = parse_unsigned(text, value);
    if (length > 0 && length < text.size())
      length = std::isfinite(value) ? with_fortran_exponent(text, length, value) : 0;  // as in "info"
  }
  if (negative) value = -value;
  return length > 0 ? sign + length : 0;
}

int rounded_digits(const Token& number) {
  if (!integer_digits(number.text).empty() || number.text.find_first_of("xXnN") != std::string::npos)
    return 0;
  const std::string_view mantissa =
      std::string_view(number.text).substr(0, number.text.find_first_of("eEdD"));
  return static_cast<int>(std::ranges::count_if(
      mantissa.substr(std::min(mantissa.find_first_of("123456789"), mantissa.size())), is_digit));
}

void add_tokens(Tally& tally, std::int64_t line, int column, const Token& left, const Token& right) {
  if (!left.is_number || !right.is_number) return tally.add_texts(line, column, left.text, right.text);
  if (std::abs(left.value) >= 0x1p53 && left.text != right.text) {
    const std::string_view a = integer_digits(left.text);
    const std::string_view b = integer_digits(right.text);
    // Seeds and counters, whose last digits a double would lose.
    if (!a.empty() && !b.empty() && a != b && std::max(a.size(), b.size()) <= 20)
      return tally.add_texts(line, column, left.text, right.text);
  }
  tally.add_reals(line, column, left.value, right.value);
}

CharacterReader::CharacterReader(const std::filesystem::path& path)
    : path_(path), file_(path, std::ios::binary) {
  if (refill() && buffer_.starts_with("\uFEFF")) at_ = 3;
}

bool CharacterReader::refill() {
  buffer_.resize(1 << 16);
  buffer_.resize(file_.read(buffer_.data(), std::ssize(buffer_)).gcount());
  at_ = 0;
  if (!file_ && !file_.eof()) throw InputError({path_.string()}, "cannot be read");
  if (after_return_ || buffer_.find('\r') != std::string::npos) {
    std::size_t kept = 0;
    for (const char c : buffer_) {
      if (!(after_return_ && c == '\n')) buffer_[kept++] = c == '\r' ? '\n' : c;
      after_return_ = c == '\r';
    }
    buffer_.resize(kept);
  }
  return !buffer_.empty();
}

void CharacterReader::limit(const std::string& token, std::int64_t first_line) const {
  if (token.size() < 1 << 24) return;
  throw InputError({path_.string(), static_cast<int>(first_line)},
                   "a word or cell is longer than 16 MiB; is a quote left open?");
}

bool TokenReader::next() {
  follows_comma_ = false;
  if (used_ == run_.size()) {
    follows_comma_ = ended_by_ == ',' && !run_.empty() && is_digit(run_.back());
    run_.clear();
    used_ = 0;
    int c = characters_.next();
    for (; c != CharacterReader::kEnd && is_separator(c); c = characters_.next()) follows_comma_ = false;
    if (c == CharacterReader::kEnd) return false;
    if (characters_.line() != line_) column_ = 0;
    line_ = characters_.line();
    for (; c != CharacterReader::kEnd && !is_separator(c); c = characters_.next()) {
      run_ += static_cast<char>(c);
      characters_.take_run(run_, [](unsigned char next) { return is_separator(next); });
      characters_.limit(run_, line_);
    }
    ended_by_ = c;
  }
  // Numbers may touch a unit, or each other in columns of fixed width.
  const std::string_view rest = std::string_view(run_).substr(used_);
  const std::size_t length = parse_number(rest, token_.value);
  token_.is_number = length > 0;
  token_.text = token_.is_number ? rest.substr(0, length) : rest;
  used_ += token_.text.size();
  ++column_;
  return true;
}

std::size_t TokenReader::tokens_on_line() const {
  std::size_t count = 1;
  bool inside = false;
  for (const unsigned char c : ended_by_ == '\n' ? "" : characters_.ahead()) {
    if (c == '\n') break;
    count += !inside && !is_separator(c) ? 1 : 0;
    inside = !is_separator(c);
  }
  return count;
}

RowReader::RowReader(const std::filesystem::path& path)
    : characters_(path), delimiter_(find_delimiter(characters_.ahead())) {
  // Excel's line that names the delimiter.
  for (int c = characters_.ahead().starts_with("sep=") ? 0 : '\n'; c != '\n' && c != CharacterReader::kEnd;)
    c = characters_.next();
}

// Returns the character that ends the cell.
int RowReader::read_cell(Token& cell) {
  cell.text.clear();
  bool quoted = false;
  bool just_closed = false;
  characters_.take_run(cell.text, [mark = delimiter_](char c) { return c == mark || c == '\n' || c == '"'; });
  int c = characters_.next();
  for (; c != CharacterReader::kEnd && (quoted || (c != delimiter_ && c != '\n')); c = characters_.next()) {
    // A quote inside a bare cell, as in 5" disk, is just a character.
    const bool is_mark =
        c == '"' && (quoted || just_closed || cell.text.find_first_not_of(' ') == std::string::npos);
    if (!is_mark || just_closed) cell.text += static_cast<char>(c);
    just_closed = is_mark && quoted;
    quoted = quoted != is_mark;
    if (quoted) characters_.limit(cell.text, line_);
  }
  trim(cell.text);
  const std::size_t comma = delimiter_ == ',' ? std::string::npos : cell.text.find(',');
  if (comma != std::string::npos) cell.text[comma] = '.';
  cell.is_number = !cell.text.empty() && parse_number(cell.text, cell.value) == cell.text.size();
  if (comma != std::string::npos && !cell.is_number) cell.text[comma] = ',';
  return c;
}

bool RowReader::next(std::vector<Token>& cells) {
  for (int end = 0; end != CharacterReader::kEnd;) {
    line_ = characters_.line();
    std::size_t count = 0;
    do {
      if (count == cells.size()) cells.emplace_back();
      end = read_cell(cells[count++]);
    } while (end == delimiter_);
    while (count > 0 && cells[count - 1].text.empty()) --count;
    cells.resize(count);
    if (count > 0) return true;
  }
  return false;
}

}  // namespace isobit::diagnose
