#include "isobit/reactor/import/komodo_cards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "isobit/io/text_file.hpp"
#include "isobit/io/words.hpp"

namespace isobit::reactor {
namespace {

std::string capitals(std::string_view word) {
  std::string text(word);
  for (char& letter : text)
    letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  return text;
}

std::string_view without_comment(std::string_view line) { return line.substr(0, line.find('!')); }

// The card that a line opens, or nothing.
std::optional<std::string> heading(std::string_view line) {
  const std::vector<std::string_view> words = words_of(line);
  if (words.empty() || !words[0].starts_with('%')) return std::nullopt;
  const std::vector<std::string_view> names = words_of(line, " \t%");
  return names.empty() ? "" : capitals(names[0]);
}

// KOMODO looks from the working folder. A deck that has been moved finds its files beside it.
void include(std::string_view line, const Location& where, KomodoCard& card) {
  line.remove_prefix(line.find_first_not_of(" \t") + 4);
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  const std::filesystem::path given = line.substr(0, line.find_last_not_of(" \t") + 1);
  const std::filesystem::path folder = std::filesystem::path(where.file).parent_path();
  for (const std::filesystem::path& path : {folder / given, given, folder / given.filename()}) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) continue;
    const std::string text = read_text_file(path);
    int number = 0;
    for (const std::string_view included : lines_of(text)) {
      ++number;
      const std::string_view body = without_comment(included);
      if (!words_of(body).empty()) card.add_line(std::string(body), {path.string(), number});
    }
    return;
  }
  throw InputError(where,
                   fmt::format("there is no file \"{}\"; correct the path, or put the file beside the deck",
                               given.string()));
}

}  // namespace

const std::string& KomodoCard::next_line(const char* what) {
  if (at_end()) fail(fmt::format("ends before {}; add that line", what));
  last_ = lines_[next_].location;
  return lines_[next_++].text;
}

std::string KomodoCard::word(const char* what) { return capitals(words_of(next_line(what))[0]); }

std::vector<double> KomodoCard::numbers(std::size_t count, const char* what) {
  std::vector<double> values;
  for (const std::string_view word : words_of(next_line(what), " \t,")) {
    if (values.size() == count) break;
    const std::size_t star = word.find('*');
    const auto repeats = star == std::string_view::npos ? 1.0 : fortran_number(word.substr(0, star));
    const auto value = fortran_number(word.substr(star + 1));
    if (!value || !repeats || *repeats < 1 || *repeats != std::floor(*repeats)) {
      fail(fmt::format("\"{}\" is not a number; this line should hold {}", word, what));
    }
    values.insert(values.end(), static_cast<std::size_t>(std::min<double>(*repeats, count - values.size())),
                  *value);
  }
  if (values.size() < count)
    fail(fmt::format("this line should hold {}, which is {} values, but has {}", what, count, values.size()));
  return values;
}

std::vector<int> KomodoCard::integers(std::size_t count, const char* what, int lowest, int highest) {
  std::vector<int> values;
  for (const double value : numbers(count, what)) {
    if (value != std::floor(value) || value < lowest || value > highest) {
      fail(fmt::format("{} in {} must be a whole number from {} to {}", value, what, lowest, highest));
    }
    values.push_back(static_cast<int>(value));
  }
  return values;
}

void KomodoCard::fail(const std::string& message) const {
  throw InputError(last_, "%" + name_ + ": " + message);
}

bool is_komodo_deck(const std::string& text) {
  return std::ranges::any_of(lines_of(text), [](std::string_view line) {
    const auto name = heading(without_comment(line));
    return name == "MODE" || name == "GEOM" || name == "XSEC";
  });
}

KomodoCards read_komodo_cards(const std::string& text, const std::string& file) {
  KomodoCards cards;
  KomodoCard* card = nullptr;
  Location where{file, 0};
  for (const std::string_view whole : lines_of(text)) {
    ++where.line;
    const std::string_view line = without_comment(whole);
    const std::vector<std::string_view> words = words_of(line);
    if (words.empty()) continue;
    if (const auto name = heading(line)) {
      const auto [entry, is_new] = cards.try_emplace(*name, *name, where);
      if (!is_new) throw InputError(where, "%" + *name + " comes a second time; remove one");
      card = &entry->second;
    } else if (card == nullptr) {
      throw InputError(where, "this line comes before the first card; start it with ! if it is a comment");
    } else if (capitals(words[0]) == "FILE" && card->at_end() && words.size() > 1) {
      include(line, where, *card);
    } else {
      card->add_line(std::string(line), where);
    }
  }
  return cards;
}

}  // namespace isobit::reactor
