#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace isobit::flow {

/// The calendars of the CF conventions. The standard one is Julian until October 1582.
enum class Calendar : std::uint8_t { kStandard, kProleptic, kJulian, kNoLeap, kAllLeap, k360Day };

std::optional<Calendar> calendar_named(std::string_view name);

/// Seconds from the start of 1970 in that calendar, for text such as "1996-1-5", "1996-01-05 06:00:0.0 -6:00"
/// or "1996-01-05T06:00Z". Nothing if it is no date.
std::optional<double> parse_date(std::string_view text, Calendar calendar);

/// "1996-01-05 06:00:00", or empty unless it is a whole second that common libraries hold as a real date.
std::string format_date(double seconds, Calendar calendar);

}  // namespace isobit::flow
