#include "isobit/run/scan/heat_maps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/io/parameters.hpp"
#include "isobit/io/words.hpp"

namespace isobit {
namespace {

// A name that is safe on any file system, also on one that takes CO and Co for the same.
std::string file_name(std::string quantity, std::set<std::string>& taken) {
  constexpr std::size_t kLongest = 100;
  quantity.resize(std::min(quantity.size(), kLongest));
  std::ranges::replace_if(quantity, [](char c) { return !is_name_character(c) && c != '.'; }, '_');
  for (int number = 1;; ++number) {
    std::string name = "map-" + quantity + (number > 1 ? "-" + std::to_string(number) : "");
    if (taken.insert(lower_case(name)).second) return name;
  }
}

// Every value gets the same room, in a square picture.
std::vector<double> edges_of(const ScanAxis& axis) {
  std::vector<double> edges(axis.values.size() + 1);
  for (std::size_t edge = 0; edge < edges.size(); ++edge)
    edges[edge] = static_cast<double>(edge) / static_cast<double>(axis.values.size());
  return edges;
}

}  // namespace

bool is_headline(const std::string& column) {
  constexpr std::array kStarts{
      "tof.",    "mean_coverage.",       "selectivity.", "rate_control.", "k_eff",
      "peaking", "drift_reactivity_pcm", "beta_eff",     "peak_power",    "transient.relative_power",
      "error.",  "desorption.",          "max"};
  return std::ranges::any_of(kStarts, [&](const char* start) { return column.starts_with(start); });
}

Value draw_heat_maps(const ScanPoints& points, const std::vector<ScanTable::Series<double>>& columns,
                     Recorder& recorder) {
  Value maps;
  std::vector<const ScanAxis*> axes;
  for (const ScanAxis& axis : points.axes()) {
    if (axis.values.size() > 1) axes.push_back(&axis);
  }
  if (axes.size() != 2) return maps;
  const std::size_t across = axes[0]->values.size();
  const std::size_t up = axes[1]->values.size();
  std::set<std::string> taken;
  for (const auto& column : columns) {
    if (!is_headline(column.name) || column.name.ends_with(".error")) continue;
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    double least_positive = least;
    for (const double value : column.values) {
      least = std::min(least, value);
      most = std::max(most, value);
      if (value > 0) least_positive = std::min(least_positive, value);
    }
    if (least > most) continue;
    // Rates span decades. Zeros then take the colour of the least rate that was seen.
    const bool logarithmic = column.name.starts_with("tof.") && least >= 0 && most > 100 * least_positive;
    if (logarithmic) least = least_positive;
    std::vector<double> values(across * up);
    for (std::size_t point = 0; point < values.size(); ++point) {
      const double value = column.values[point];
      values[point % up * across + point / up] = logarithmic ? log(std::max(value, least)) : value;
    }
    const std::string quantity =
        column.name.substr(0, column.name.ends_with(".value") ? column.name.rfind('.') : std::string::npos);
    const std::string name = file_name(quantity, taken);
    recorder.picture(name, {edges_of(*axes[0]), edges_of(*axes[1]), values});
    Value& entry = maps[quantity];
    entry["file"] = name + ".png";
    entry["scale"] = logarithmic ? "log" : "linear";
    entry["least"] = least;
    entry["greatest"] = most;
  }
  return maps;
}

}  // namespace isobit
