#include "isobit/flow/units.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "isobit/io/words.hpp"

namespace isobit::flow {
namespace {

struct Unit {
  std::string_view name;
  double size;
};

constexpr auto kLengths = std::to_array<Unit>({{"m", 1},
                                               {"meter", 1},
                                               {"metre", 1},
                                               {"km", 1e3},
                                               {"kilometer", 1e3},
                                               {"kilometre", 1e3},
                                               {"cm", 1e-2},
                                               {"centimeter", 1e-2},
                                               {"centimetre", 1e-2},
                                               {"mm", 1e-3},
                                               {"millimeter", 1e-3},
                                               {"millimetre", 1e-3}});
constexpr auto kPressures = std::to_array<Unit>(
    {{"pa", 1}, {"pascal", 1}, {"hpa", 100}, {"mb", 100}, {"mbar", 100}, {"millibar", 100}});
constexpr auto kDurations = std::to_array<Unit>({{"s", 1},
                                                 {"sec", 1},
                                                 {"second", 1},
                                                 {"min", 60},
                                                 {"minute", 60},
                                                 {"h", 3600},
                                                 {"hr", 3600},
                                                 {"hour", 3600},
                                                 {"d", 86400},
                                                 {"day", 86400},
                                                 {"week", 604800}});
constexpr auto kSpeeds =
    std::to_array<Unit>({{"knot", 1852.0 / 3600}, {"kt", 1852.0 / 3600}, {"ms-1", 1}, {"ms^-1", 1}});

std::optional<double> look_up(std::span<const Unit> units, std::string_view text) {
  const std::string name = folded(text);
  for (const Unit& unit : units) {
    // "ms" is no plural of "m".
    if (name == unit.name || (unit.name.size() > 1 && name == std::string(unit.name) + 's')) return unit.size;
  }
  return {};
}

}  // namespace

std::string folded(std::string_view text) { return lower_case(std::string(trimmed(text))); }

std::optional<double> length_unit(std::string_view text, bool or_pressure) {
  const auto length = look_up(kLengths, text);
  return length || !or_pressure ? length : look_up(kPressures, text);
}

bool is_pressure(std::string_view text) {
  return length_unit(text, true) != length_unit(text) || speed_unit(text, true) != speed_unit(text);
}

std::optional<double> duration_unit(std::string_view text) { return look_up(kDurations, text); }

std::optional<double> speed_unit(std::string_view text, bool or_pressure) {
  if (const auto whole = look_up(kSpeeds, text)) return whole;
  std::string name = folded(text);
  std::vector<std::string_view> separators{"/", " per "};
  for (const std::string_view power : {"**-1", "^-1", "-1"}) {
    if (!name.ends_with(power)) continue;
    name.resize(name.size() - power.size());
    separators = {" ", ".", "*"};
    break;
  }
  for (const std::string_view separator : separators) {
    const std::size_t place = name.find(separator);
    if (place == std::string::npos) continue;
    const auto length = length_unit(name.substr(0, place), or_pressure);
    const auto duration = duration_unit(name.substr(place + separator.size()));
    if (length && duration) return *length / *duration;
  }
  return {};
}

}  // namespace isobit::flow
