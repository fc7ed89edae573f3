#include "isobit/diagnose/compare/text_reader.hpp"

#include <algorithm>
#include <array>

#include "isobit/compute/errors.hpp"

namespace isobit::diagnose {
namespace {

bool is_separator(int c) {
  static constexpr auto kTable = [] {
    std::array<bool, 256> table{};
    for (const unsigned char mark : std::string_view(" \t\n\v\f\x1A,;:=|\"'()[]{}")) table[mark] = true;
    return table;
  }();
  return kTable[c];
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
