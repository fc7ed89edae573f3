#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "isobit/compute/errors.hpp"

namespace isobit::reactor {

inline constexpr int kLargestKomodoCount = 100'000;
/// In the order of a deck: east, west, north, south, bottom, top.
inline constexpr std::array kKomodoFaces{"x_max", "x_min", "y_max", "y_min", "z_min", "z_max"};

/// The body of one card of a KOMODO deck. Each record is one line, and what follows its values is ignored.
class KomodoCard {
 public:
  KomodoCard(std::string name, Location location) : name_(std::move(name)), last_(std::move(location)) {}

  void add_line(std::string text, Location location) {
    lines_.push_back({std::move(text), std::move(location)});
  }
  bool at_end() const { return next_ == lines_.size(); }
  /// The record that was read last, or the card's heading.
  const Location& location() const { return last_; }

  /// `what` names the record in messages.
  std::string word(const char* what);
  std::vector<double> numbers(std::size_t count, const char* what);
  std::vector<int> integers(std::size_t count, const char* what, int lowest, int highest);
  [[noreturn]] void fail(const std::string& message) const;

 private:
  struct Line {
    std::string text;
    Location location;
  };

  const std::string& next_line(const char* what);

  std::string name_;
  Location last_;
  std::vector<Line> lines_;
  std::size_t next_ = 0;
};

/// By name, in capitals and without the percent sign.
using KomodoCards = std::map<std::string, KomodoCard, std::less<>>;

bool is_komodo_deck(const std::string& text);
KomodoCards read_komodo_cards(const std::string& text, const std::string& file);

}  // namespace isobit::reactor
