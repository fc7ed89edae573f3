#include "mutation.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "isobit/arithmetic/philox.hpp"
#include "isobit/io/words.hpp"

namespace isobit::test {
namespace {

constexpr std::array kNumbers{
    "0",      "1",      "2",     "3",      "-1",         "-2",         "7",          "12",
    "32",     "33",     "64",    "255",    "256",        "1000",       "65536",      "1000000",
    "0.5",    "-0.0",   "1e-9",  "1e9",    "2147483647", "2147483648", "4294967296", "9223372036854775807",
    "1e-300", "5e-324", "1e300", "-1e300", "1e18",       "1e999",      "nan",        "inf"};
constexpr std::array kScraps{"",      "\"\"", "[]", "{}", "[[]]", "[0]",      "[1, 2]", "true",
                             "\"x\"", "*",    "**", "?",  "(",    ")",        "+",      "-",
                             "/",     ",",    ".",  "=",  "'",    "\"",       "&",      "#",
                             "%",     "\n",   "\t", "\r", "\xE9", "\xC3\xA9", "{0}",    "../"};

bool is_digit(char character) { return character >= '0' && character <= '9'; }

}  // namespace

std::size_t Mutator::below(std::size_t count) { return philox(seed_, {draws_++, 0, 0, 0}).a % count; }

void Mutator::mutate_word(std::string& text, const std::string& donor) {
  const std::string_view gaps = below(4) == 0 ? " \t\r\n=" : " \t\r\n=,;:[]{}()\"'<>*/@";
  std::vector<std::string_view> words = words_of(text, gaps);
  const bool wants_number = below(2) == 0;
  if (wants_number) std::erase_if(words, [](std::string_view word) { return !is_digit(word.back()); });
  const std::vector<std::string_view> others = words_of(below(2) == 0 ? text : donor, gaps);
  if (words.empty() || others.empty()) return;
  const std::string_view word = words[below(words.size())];
  std::string other(below(3) == 0 ? kScraps[below(kScraps.size())] : others[below(others.size())]);
  if (wants_number) other = kNumbers[below(kNumbers.size())];
  // Some decks have fixed columns.
  if (other.size() < word.size() && wants_number && below(2) == 0)
    other.insert(0, word.size() - other.size(), ' ');
  const std::size_t at = word.data() - text.data();
  if (below(40) == 0) {
    const std::string once = std::string(word) + kScraps[below(kScraps.size())];
    for (std::size_t times = below(3000); times > 0 && other.size() < 30000; --times) other += once;
  }
  text.replace(at, word.size(), other);
}

void Mutator::mutate_line(std::string& text, const std::string& donor) {
  const auto some_lines = [&](const std::string& from) {
    const std::size_t first = from.rfind('\n', below(from.size() + 1)) + 1;
    std::size_t end = first;
    for (std::size_t lines = below(3) == 0 ? 1 + below(12) : 1; lines > 0; --lines)
      end = std::min(from.find('\n', end), from.size() - 1) + 1;
    return std::pair(first, end - first);
  };
  const auto [at, length] = some_lines(text);
  const std::string& source = below(3) == 0 ? text : donor;
  const auto [first, count] = some_lines(source);
  text.replace(at, below(2) == 0 ? length : 0, below(3) == 0 ? "" : source.substr(first, count));
}

void Mutator::mutate_bytes(std::string& text) {
  if (text.empty()) return;
  // Binary files say most near their start.
  const std::size_t at = below(below(2) == 0 ? text.size() : std::min<std::size_t>(text.size(), 128));
  switch (below(5)) {
    case 0: text.resize(at); break;
    case 1: text.erase(at, 1 + below(8)); break;
    case 2: text.insert(at, kScraps[below(kScraps.size())]); break;
    case 3: text[at] = static_cast<char>(below(2) == 0 ? 0 : 0xFF); break;
    default: text[at] = static_cast<char>(text[at] ^ (1 << below(8)));
  }
}

// Most of a binary file is out of reach once its length has changed.
void Mutator::mutate_field(std::string& bytes) {
  constexpr std::array kFills{'\0', '\1', '\x7F', '\x80', '\xFF'};
  const std::size_t at = below(bytes.size());
  const std::size_t length = std::min(std::size_t{1} << below(4), bytes.size() - at);
  bytes.replace(at, length, length,
                below(3) == 0 ? static_cast<char>(below(256)) : kFills[below(kFills.size())]);
}

void Mutator::mutate(std::string& text, const std::string& donor) {
  if (text.find('\0') != std::string::npos && below(3) > 0) return mutate_field(text);
  const std::size_t way = below(10);
  if (way < 5) return mutate_word(text, donor);
  if (way < 8) return mutate_line(text, donor);
  mutate_bytes(text);
}

}  // namespace isobit::test
