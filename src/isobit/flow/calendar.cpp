#include "isobit/flow/calendar.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <ctime>
#include <tuple>

#include "isobit/flow/units.hpp"

namespace isobit::flow {
namespace {

bool is_leap(int year, Calendar calendar) {
  if (calendar == Calendar::kNoLeap || calendar == Calendar::kAllLeap) return calendar == Calendar::kAllLeap;
  return year % 4 == 0 && (calendar == Calendar::kJulian || year % 100 != 0 || year % 400 == 0);
}

int days_of_month(int year, int month, Calendar calendar) {
  constexpr std::array kDays{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (calendar == Calendar::k360Day) return 30;
  return kDays[month - 1] + (month == 2 && is_leap(year, calendar) ? 1 : 0);
}

int days_since_year_zero(int year, int month, int day, Calendar calendar) {
  int days = day - 1;
  for (int past = 0; past < 12 * year + month - 1; ++past) {
    days += days_of_month(past / 12, past % 12 + 1, calendar);
  }
  return days;
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }
  void skip_blanks() {
    while (take(" ")) {
    }
  }
  template <class Number>
  bool take_number(Number& number, int lowest, int highest) {
    if (rest_.starts_with('-')) return false;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
    rest_.remove_prefix(end - rest_.begin());
    return error == std::errc() && number >= lowest && number <= highest;
  }

 private:
  std::string_view rest_;
};

std::optional<double> seconds_of_day(Scanner& text) {
  int hour = 0;
  int minute = 0;
  double second = 0;
  if (!text.take_number(hour, 0, 24)) return {};
  if (text.take(":") && !text.take_number(minute, 0, 59)) return {};
  if (text.take(":") && !text.take_number(second, 0, 60)) return {};
  return hour * 3600.0 + minute * 60 + second;
}

// "5:30", "0530" or "5".
std::optional<double> zone_offset(Scanner& text) {
  int number = 0;
  int minutes = 0;
  if (!text.take_number(number, 0, 2400) || (text.take(":") && !text.take_number(minutes, 0, 59))) return {};
  if (number > 24) minutes = number % 100;
  return (number > 24 ? number / 100 : number) * 3600.0 + minutes * 60;
}

// The time of day and the zone that may follow a date, as seconds after midnight at Greenwich.
std::optional<double> clock_time(Scanner text) {
  text.skip_blanks();
  if (text.done() || text.take("utc") || text.take("z"))
    return text.done() ? std::optional(0.0) : std::nullopt;
  std::ignore = text.take("t") || text.take("_");
  const auto local = seconds_of_day(text);
  if (!local) return {};
  text.skip_blanks();
  std::optional<double> zone = 0;
  int sign = 1;
  if (!text.done() && !text.take("utc") && !text.take("z")) {
    if (text.take("-")) sign = -1;
    text.take("+");
    zone = zone_offset(text);
  }
  if (!zone || !text.done()) return {};
  return *local - sign * *zone;
}

}  // namespace

std::optional<Calendar> calendar_named(std::string_view name) {
  const std::string word = folded(name);
  if (word.empty() || word == "standard" || word == "gregorian") return Calendar::kStandard;
  if (word == "proleptic_gregorian") return Calendar::kProleptic;
  if (word == "julian") return Calendar::kJulian;
  if (word == "noleap" || word == "365_day") return Calendar::kNoLeap;
  if (word == "all_leap" || word == "366_day") return Calendar::kAllLeap;
  if (word == "360_day") return Calendar::k360Day;
  return {};
}

std::optional<double> parse_date(std::string_view text, Calendar calendar) {
  const std::string lower = folded(text);
  Scanner scanner(lower);
  int year = 0;
  int month = 1;
  int day = 1;
  if (!scanner.take_number(year, 0, 99999) || !scanner.take("-") || !scanner.take_number(month, 1, 12))
    return {};
  const bool has_day = scanner.take("-");
  if (has_day && !scanner.take_number(day, 1, 31)) return {};
  const auto clock = clock_time(scanner);

  // In the standard calendar, Julian 1 January 1970 would fall 13 days after the real one.
  int shift = 0;
  if (calendar == Calendar::kStandard && std::tuple(year, month, day) < std::tuple(1582, 10, 15)) {
    calendar = Calendar::kJulian;
    shift = 13;
  }
  if (!clock || day > days_of_month(year, month, calendar)) return {};
  const int days =
      days_since_year_zero(year, month, day, calendar) - days_since_year_zero(1970, 1, 1, calendar);
  return (days + shift) * 86400.0 + *clock;
}

std::string format_date(double seconds, Calendar calendar) {
  constexpr double kReach = 9e9;  // of 64-bit nanoseconds from 1970
  const bool is_real = calendar == Calendar::kStandard || calendar == Calendar::kProleptic;
  if (!is_real || std::fabs(seconds) > kReach || seconds != std::floor(seconds)) return "";
  const auto time = static_cast<std::time_t>(seconds);
  std::tm date{};
  gmtime_r(&time, &date);
  return fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02}", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday,
                     date.tm_hour, date.tm_min, date.tm_sec);
}

}  // namespace isobit::flow
