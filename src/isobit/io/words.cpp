#include "isobit/io/words.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace isobit {

std::vector<std::string_view> lines_of(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(text.substr(0, end));
    // One line ends with a line feed after up to two returns, or else with one return.
    const std::size_t feed = std::min(text.substr(0, end + 3).find_first_not_of('\r', end), text.size());
    text.remove_prefix(std::min((feed < text.size() && text[feed] == '\n' ? feed : end) + 1, text.size()));
  }
  return lines;
}

std::vector<std::string_view> words_of(std::string_view line, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t start = line.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(separators, start);
    words.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(separators, end);
  }
  return words;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlanks);
  return first == std::string_view::npos ? ""
                                         : text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::string lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return text;
}

std::optional<double> fortran_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  std::string text(word);
  std::ranges::replace_if(
      text, [](char letter) { return letter == 'D' || letter == 'd' || letter == 'E'; }, 'e');
  const std::size_t sign = text.find_first_of("+-", 1);
  if (sign != std::string::npos && text[sign - 1] != 'e') text.insert(sign, "e");
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

}  // namespace isobit
