#include "isobit/surface/import/zacros_file.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "isobit/formula/suggestion.hpp"
#include "isobit/io/text_file.hpp"
#include "isobit/io/words.hpp"
#include "isobit/surface/import/case_tree.hpp"

namespace isobit::surface::zacros {
namespace {

std::string_view without_comment(std::string_view line) { return line.substr(0, line.find('#')); }

// Lines that are copied from a manual or a web page have them.
std::string without_no_break_spaces(std::string text) {
  for (std::size_t at = 0; (at = text.find("\u00A0", at)) != std::string::npos;) text.replace(at, 2, "  ");
  return text;
}

}  // namespace

void Line::fail(const std::string& message) const { throw InputError(location, message); }

void Line::refuse(const std::vector<std::string>& known) const {
  fail(fmt::format("the keyword \"{}\" is not supported here, and may change the answer; {}", name(0),
                   suggestion(keyword(), known)));
}

std::string Line::name(std::size_t index) const {
  if (index >= words.size()) fail(fmt::format("a value is missing after \"{}\"", name(words.size() - 1)));
  return checked_text(words[index], location);
}

std::string Line::keyword(std::size_t index) const { return lower_case(name(index)); }

double Line::number(std::size_t index) const {
  const std::string word = name(index);
  const std::optional<double> number = fortran_number(word);
  if (!number) fail(fmt::format("\"{}\" is not a finite number, such as 1.5e-3", word));
  return *number;
}

std::int64_t Line::integer(std::size_t index, std::int64_t lowest, std::int64_t highest) const {
  const double real = number(index);
  if (real != std::floor(real) || real < static_cast<double>(lowest) || real > static_cast<double>(highest))
    fail(fmt::format("{} must be a whole number from {} to {}", words[index], lowest, highest));
  // Digits alone may be more than a double holds.
  std::int64_t exact = 0;
  const std::string word = name(index);
  const char* end = word.data() + word.size();
  return std::from_chars(word.data(), end, exact).ptr == end ? exact : static_cast<std::int64_t>(real);
}

void Line::require_values(std::size_t count) const {
  if (words.size() != count + 1)
    fail(fmt::format("{} takes {} value{} here, not {}", name(0), count, count == 1 ? "" : "s",
                     words.size() - 1));
}

Value Line::only_number() const {
  require_values(1);
  return located(number(1), location);
}

int Line::only_count(int lowest, int highest) const {
  require_values(1);
  return static_cast<int>(integer(1, lowest, highest));
}

File::File(const std::filesystem::path& path)
    : name_(path.string()), text_(without_no_break_spaces(read_text_file(path))), lines_(lines_of(text_)) {
  if (text_.find('\0') != std::string::npos)
    throw InputError({name_}, "is not plain text, and may be in UTF-16; save it as UTF-8");
}

bool File::has_more() {
  while (next_ < lines_.size() && trimmed(without_comment(lines_[next_])).empty()) ++next_;
  return next_ < lines_.size();
}

Line File::next(std::string_view awaited) {
  if (!has_more())
    throw InputError({name_, static_cast<int>(lines_.size())},
                     fmt::format("the file ends before {}", awaited));
  const std::string_view line = lines_[next_++];
  return {words_of(without_comment(line)), {name_, static_cast<int>(next_)}};
}

Line File::expect(std::string_view keyword) {
  Line line = next(keyword);
  if (line.keyword() != keyword)
    line.fail(fmt::format("\"{}\" must come here, not \"{}\"", keyword, line.name(0)));
  return line;
}

}  // namespace isobit::surface::zacros
