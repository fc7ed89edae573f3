#include "isobit/run/scan/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <set>

#include "isobit/io/leaves.hpp"
#include "isobit/run/scan/heat_maps.hpp"

namespace isobit {
namespace {

using Numbers = ScanTable::Series<double>;

/// Columns with names that differ, and the values of those that nothing else holds.
class Sheet {
 public:
  void add(std::string name, const ArrayValues& values) {
    while (!names_.insert(name).second) name += "_";
    columns_.push_back({std::move(name), values});
  }
  template <class T>
  void own(const std::string& name, std::vector<T> values) {
    add(name, std::get<std::vector<T>>(owned_.emplace_back(std::move(values))));
  }
  const std::vector<Column>& columns() const { return columns_; }

 private:
  std::vector<Column> columns_;
  std::set<std::string> names_;
  std::deque<std::variant<std::vector<double>, std::vector<std::string>>> owned_;
};

// Hands over an axis's values in the given places, as numbers if all of them are.
template <class Take>
void axis_values(const ScanAxis& axis, std::int64_t count,
                 const std::function<std::size_t(std::int64_t)>& place, const Take& take) {
  const auto collect = [&](const auto& convert) {
    std::vector<decltype(convert(axis.values[0]))> values(count);
    for (std::int64_t row = 0; row < count; ++row) values[row] = convert(axis.values[place(row)]);
    take(std::move(values));
  };
  if (axis.is_numeric()) return collect([](const Value& value) { return value.number(); });
  collect(leaf_text);
}

// A sheet with `repeats` rows for each point.
Sheet sheet_of_points(const ScanPoints& points, std::int64_t repeats) {
  Sheet sheet;
  for (std::size_t axis = 0; axis < points.axes().size(); ++axis) {
    axis_values(
        points.axes()[axis], points.points() * repeats,
        [&](std::int64_t row) { return points.place(row / repeats, axis); },
        [&](auto values) { sheet.own(points.axes()[axis].name, std::move(values)); });
  }
  return sheet;
}

void record_runs(const ScanPoints& points, const ScanTable& table, Recorder& recorder) {
  Sheet sheet = sheet_of_points(points, points.replicas());
  if (points.replicas() > 1) {
    std::vector<double> replicas(points.runs());
    for (std::int64_t run = 0; run < points.runs(); ++run)
      replicas[run] = static_cast<double>(run % points.replicas());
    sheet.own("replica", std::move(replicas));
  }
  for (const auto& column : table.numbers()) sheet.add(column.name, column.values);
  for (const auto& column : table.texts()) sheet.add(column.name, column.values);
  recorder.table("scan", sheet.columns());
}

void record_arrays(const ScanPoints& points, const ScanTable& table, Recorder& recorder) {
  std::vector<std::string> quantities;
  for (const Numbers& column : table.numbers()) quantities.push_back(column.name);
  if (quantities.empty()) return;
  recorder.coordinate("quantity", quantities);
  ArrayLayout layout{"scan", {{"quantity", std::ssize(quantities)}}, "", "the numbers of each run's summary"};
  for (const ScanAxis& axis : points.axes()) {
    const Dimension dimension{fmt::format("axis_{}", layout.dimensions.size() - 1), std::ssize(axis.values)};
    axis_values(axis, dimension.size, std::identity(), [&](const auto& values) {
      recorder.array({dimension.name, {dimension}, "", axis.name}, values);
    });
    layout.dimensions.push_back(dimension);
  }
  if (points.replicas() > 1) layout.dimensions.push_back({"replica", points.replicas()});
  for (const Numbers& column : table.numbers()) recorder.array(layout, column.values);
}

// The mean over the replicas that have a value, and its standard error from their spread.
std::array<double, 2> mean_and_error(std::span<const double> replicas) {
  std::vector<double> values;
  std::ranges::copy_if(replicas, std::back_inserter(values), [](double value) { return !std::isnan(value); });
  if (values.size() < 2)
    return {values.empty() ? replicas[0] : values[0], std::numeric_limits<double>::quiet_NaN()};
  const auto count = static_cast<double>(values.size());
  // From the first value, so that equal values have exactly that mean.
  double shift = 0;
  for (const double value : values) shift += value - values[0];
  const double mean = values[0] + shift / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / (count - 1) / count)};
}

// A run's own error bars give way to those of the spread.
std::vector<Numbers> means_of(const ScanPoints& points, const ScanTable& table) {
  std::vector<Numbers> means;
  for (const Numbers& column : table.numbers()) {
    if (column.name.ends_with(".error")) continue;
    const std::string stem =
        column.name.substr(0, column.name.ends_with(".value") ? column.name.rfind('.') : std::string::npos);
    std::array<Numbers, 2> pair{{{stem + ".value"}, {stem + ".error"}}};
    for (std::int64_t point = 0; point < points.points(); ++point) {
      const auto [mean, error] =
          mean_and_error(std::span(column.values).subspan(point * points.replicas(), points.replicas()));
      pair[0].values.push_back(mean);
      pair[1].values.push_back(error);
    }
    means.insert(means.end(), pair.begin(), pair.end());
  }
  return means;
}

}  // namespace

Value record_scan(const ScanPoints& points, const ScanTable& table, Recorder& recorder) {
  record_runs(points, table, recorder);
  record_arrays(points, table, recorder);
  Value report;
  report["runs"] = points.runs();
  report["failed_runs"] = points.runs() - std::ranges::count(table.failures(), "");
  for (const ScanAxis& axis : points.axes()) report["scanned"][axis.name] = axis.values.size();
  report["replicas"] = points.replicas();
  for (const Numbers& column : table.numbers()) {
    if (column.name != "events" && column.name != "trials") continue;
    double total = 0;
    for (const double value : column.values) total += std::isnan(value) ? 0 : value;
    report[column.name] = static_cast<std::int64_t>(total);
  }

  const std::vector<Numbers> means = points.replicas() > 1 ? means_of(points, table) : std::vector<Numbers>();
  if (!means.empty()) {
    Sheet sheet = sheet_of_points(points, 1);
    for (const Numbers& column : means) sheet.add(column.name, column.values);
    recorder.table("means", sheet.columns());
  }
  // Replicas of one point have a summary like a single run's.
  for (std::size_t index = 0; points.axes().empty() && index < means.size(); ++index) {
    const std::string& name = means[index].name;
    const std::size_t first_dot = name.find('.');
    const std::size_t last_dot = name.rfind('.');
    if (!is_headline(name) || first_dot == last_dot) continue;
    const double value = means[index].values[0];
    report[name.substr(0, first_dot)][name.substr(first_dot + 1, last_dot - first_dot - 1)]
          [name.substr(last_dot + 1)] = std::isnan(value) ? Value() : Value(value);
  }
  if (Value maps = draw_heat_maps(points, points.replicas() > 1 ? means : table.numbers(), recorder);
      !maps.items().empty()) {
    report["maps"] = std::move(maps);
  }
  return report;
}

std::vector<std::string> scan_warnings(const ScanPoints& points, const ScanTable& table) {
  std::vector<std::string> warnings;
  const auto list = [&](const std::vector<std::string>& messages, std::int64_t most, const char* others) {
    std::int64_t count = 0;
    for (std::int64_t run = 0; run < std::ssize(messages); ++run) {
      if (!messages[run].empty() && count++ < most)
        warnings.push_back(fmt::format("with {}: {}", points.label(run), messages[run]));
    }
    if (count > most) warnings.push_back(fmt::format("{} more runs {}", count - most, others));
  };
  list(table.failures(), 10, "failed; see the column status of scan.csv");
  for (const auto& column : table.texts()) {
    if (column.name == "warnings") list(column.values, 1, "have warnings; see that column of scan.csv");
  }
  return warnings;
}

}  // namespace isobit
