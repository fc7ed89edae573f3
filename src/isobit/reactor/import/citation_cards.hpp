#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isobit/compute/errors.hpp"

namespace isobit::reactor {

/// Reads a CITATION deck card by card. Fields are cut by column, and a blank field is zero.
class CitationCards {
 public:
  /// The text must outlive the reader. It starts after the title cards.
  CitationCards(std::string_view text, std::string file);

  /// Whether the text opens like a deck.
  bool is_deck() const { return is_deck_; }
  /// Moves to the next card. `what` names it in messages.
  void next(const char* what);
  int integer(std::size_t column, std::size_t width) const;
  double real(std::size_t column, std::size_t width) const;

  /// `count` fields of one width from the start of the next card, and of as many more as they need.
  std::vector<int> integers(std::size_t count, std::size_t width, const char* what);
  std::vector<double> reals(std::size_t count, const char* what);

  bool has_another_case() const;
  Location location() const { return {file_, cards_[current_].line}; }
  [[noreturn]] void fail(const std::string& message) const { throw InputError(location(), message); }

 private:
  struct Card {
    std::string_view text;
    int line;
  };

  std::string file_;
  std::vector<Card> cards_;
  std::size_t current_ = 0;
  const char* what_ = "";
  bool is_deck_ = false;
};

}  // namespace isobit::reactor
