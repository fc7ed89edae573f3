#pragma once

#include <optional>
#include <string>
#include <string_view>

// Units as files spell them. Each function gives the size in SI units, or nothing for an unknown spelling.
namespace isobit::flow {

/// In lower case, without the blanks around it.
std::string folded(std::string_view text);

/// With `or_pressure`, the units of a vertical coordinate in pressure count as lengths, in pascals.
std::optional<double> length_unit(std::string_view text, bool or_pressure = false);
std::optional<double> speed_unit(std::string_view text, bool or_pressure = false);
/// Whether they are those of a pressure, or of its rate.
bool is_pressure(std::string_view text);
/// Seconds to weeks. Months and years have no fixed length.
std::optional<double> duration_unit(std::string_view text);

}  // namespace isobit::flow
