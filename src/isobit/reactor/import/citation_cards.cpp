#include "isobit/reactor/import/citation_cards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "isobit/io/words.hpp"

namespace isobit::reactor {

constexpr std::size_t kColumns = 72;

CitationCards::CitationCards(std::string_view text, std::string file) : file_(std::move(file)) {
  int number = 0;
  for (const std::string_view line : lines_of(text)) {
    ++number;
    if (!line.starts_with('*')) cards_.push_back({line.substr(0, kColumns), number});
  }
  // There are two title cards, and SRAC puts two lines of its own before them. Editors lose blank ones.
  for (std::size_t first = 1; first < std::min<std::size_t>(cards_.size(), 8) && !is_deck_; ++first) {
    const std::string_view card = cards_[first].text;
    is_deck_ = (card.starts_with("001") || card.starts_with("003")) &&
               (card.size() == 3 || card[3] == ' ' || card[3] == '\t');
    current_ = first - 1;
  }
}

void CitationCards::next(const char* what) {
  if (current_ + 1 == cards_.size()) fail(fmt::format("the deck ends before {}", what));
  ++current_;
  what_ = what;
}

double CitationCards::real(std::size_t column, std::size_t width) const {
  const std::string_view card = cards_[current_].text;
  const std::string_view field = card.substr(std::min(column, card.size()), width);
  if (field.find('\t') != std::string_view::npos && !words_of(card.substr(column)).empty()) {
    fail("a tab hides the columns of this card; use spaces");
  }
  std::string digits(field);
  std::erase_if(digits, [](char letter) { return letter == ' ' || letter == '\t'; });
  const auto number = digits.empty() ? 0.0 : fortran_number(digits);
  // Only an exponent may follow a gap. Anything else is two fields that have slipped.
  const std::vector<std::string_view> parts = words_of(field);
  if (!number || (parts.size() > 1 && parts[0].find_last_of("EeDd") != parts[0].size() - 1)) {
    fail(fmt::format("columns {} to {} of {} hold \"{}\", which is not a number; fields have fixed columns",
                     column + 1, column + width, what_, field));
  }
  return *number;
}

int CitationCards::integer(std::size_t column, std::size_t width) const {
  const double number = real(column, width);
  if (number != std::floor(number) || std::fabs(number) > 1e6) {
    fail(fmt::format("columns {} to {} of {} must hold a whole number, not {}", column + 1, column + width,
                     what_, number));
  }
  return static_cast<int>(number);
}

std::vector<int> CitationCards::integers(std::size_t count, std::size_t width, const char* what) {
  std::vector<int> values;
  for (std::size_t index = 0; index < count; ++index) {
    if (index * width % kColumns == 0) next(what);
    values.push_back(integer(index * width % kColumns, width));
  }
  return values;
}

std::vector<double> CitationCards::reals(std::size_t count, const char* what) {
  constexpr std::size_t kWidth = 12;
  std::vector<double> values;
  for (std::size_t index = 0; index < count; ++index) {
    if (index * kWidth % kColumns == 0) next(what);
    values.push_back(real(index * kWidth % kColumns, kWidth));
  }
  return values;
}

bool CitationCards::has_another_case() const {
  return std::any_of(cards_.begin() + static_cast<std::ptrdiff_t>(current_) + 1, cards_.end(),
                     [](const Card& card) { return card.text.starts_with("999"); });
}

}  // namespace isobit::reactor
