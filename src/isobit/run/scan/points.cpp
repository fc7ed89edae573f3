#include "isobit/run/scan/points.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/formula/suggestion.hpp"
#include "isobit/io/leaves.hpp"
#include "isobit/io/overrides.hpp"

namespace isobit {
namespace {

// So that a value is the one that a user would type: 0.3, not 0.30000000000000004.
double rounded(double value) {
  const std::string digits = fmt::format("{:.14g}", value);
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

bool is_range(const Setting& entry) {
  return entry.is_table() && (entry.has("from") || entry.has("to") || entry.has("count"));
}

void read_range(const Setting& range, ScanAxis& axis) {
  range.allow_only({"from", "to", "count", "spacing"});
  const bool logarithmic = range.get("spacing", "linear").choice({"linear", "log"}) == 1;
  const double from = logarithmic ? range["from"].positive() : range["from"].number();
  const double to = logarithmic ? range["to"].positive() : range["to"].number();
  const std::int64_t count = range["count"].integer(2, ScanPoints::kMostRuns);
  const auto steps = static_cast<double>(count - 1);
  const auto between = [&](double first, double last, double step) {
    return (first * (steps - step) + last * step) / steps;
  };
  axis.values.emplace_back(from);
  for (std::int64_t index = 1; index < count - 1; ++index) {
    const auto step = static_cast<double>(index);
    const double value = logarithmic ? exp(between(log(from), log(to), step)) : between(from, to, step);
    const bool is_zero = !logarithmic && std::fabs(value) < 0x1p-50 * std::fabs(to - from);
    axis.values.emplace_back(is_zero ? 0 : rounded(value));
  }
  axis.values.emplace_back(to);
  for (Value& value : axis.values) value.location = range.location();
}

}  // namespace

bool ScanAxis::is_numeric() const { return std::ranges::all_of(values, &Value::is_number); }

ScanPoints::ScanPoints(const Setting& root) : root_(root) {
  const Setting table = root["scan"];
  read_axes(table, "");
  if (const auto replicas = table.find("replicas")) {
    replicas_ = replicas->integer(1, kMostRuns);
    if (!root["solver"].is_word("surface"))
      replicas->fail("this solver draws no random numbers, so replicas would all be the same; remove it");
  } else if (axes_.empty()) {
    table.fail("nothing is scanned; list a parameter's values, as in T = [500, 600], or ask for replicas");
  }
  auto runs = static_cast<double>(replicas_);
  for (const ScanAxis& axis : axes_) runs *= static_cast<double>(axis.values.size());
  if (runs > kMostRuns)
    table.fail(
        fmt::format("has {:.0f} runs, and the most is {}; scan fewer values at once", runs, kMostRuns));
  points_ = static_cast<std::int64_t>(runs) / replicas_;
}

void ScanPoints::read_axes(const Setting& table, const std::string& prefix) {
  for (const Setting& entry : table.entries()) {
    ScanAxis axis{prefix + entry.name()};
    if (axis.name == "replicas") continue;
    // TOML makes a table of run.time = [1, 2].
    if (entry.is_table() && !is_range(entry)) {
      read_axes(entry, axis.name + ".");
      continue;
    }
    const bool is_parameter = axis.name.find_first_of(".[") == std::string::npos;
    axis.key = is_parameter ? "parameters." + axis.name : axis.name;
    if (const std::string_view table_name = "parameters."; axis.key.starts_with(table_name)) {
      const std::vector<std::string> known = root_.section("parameters").value().keys();
      const std::string name = axis.key.substr(table_name.size());
      if (std::ranges::count(known, name) == 0)
        entry.fail(fmt::format("the case has no parameter \"{}\"; {}", name, suggestion(name, known)));
    }
    if (axis.key.starts_with("scan.") || axis.key.starts_with("checkpoint.")) entry.fail("cannot be scanned");
    if (std::ranges::count(axes_, axis.key, &ScanAxis::key) > 0) entry.fail("is scanned twice");
    constexpr std::size_t kMostAxes = 20;
    if (axes_.size() == kMostAxes) entry.fail(fmt::format("a scan varies {} settings at most", kMostAxes));

    if (is_range(entry)) {
      read_range(entry, axis);
    } else if (entry.is_array() && !entry.value().items().empty()) {
      axis.values = entry.value().items();
    } else {
      entry.fail("must be a list of values, as [1, 2, 5], or a range, as { from = 1, to = 5, count = 9 }");
    }
    axes_.push_back(std::move(axis));
  }
}

std::int64_t ScanPoints::stride(std::size_t axis) const {
  std::int64_t points = 1;
  for (std::size_t later = axis + 1; later < axes_.size(); ++later) points *= std::ssize(axes_[later].values);
  return points;
}

std::size_t ScanPoints::place(std::int64_t point, std::size_t axis) const {
  return point / stride(axis) % axes_[axis].values.size();
}

Setting ScanPoints::case_of(std::int64_t run) const {
  Value tree = Value::table();
  tree.location = root_.location();
  for (const Setting& entry : root_.entries()) {
    if (entry.name() != "scan") tree[entry.name()] = entry.value();
  }
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    const Value& value = axes_[axis].values[place(run / replicas_, axis)];
    place_of(tree, axes_[axis].key, value.location) = value;
  }
  if (run % replicas_ != 0) {
    Value seeding = Value::table();
    for (const char* key : {"parameters", "run"}) {
      if (const Value* entry = tree.find(key)) seeding[key] = *entry;
    }
    const std::int64_t seed =
        root_.with_tree(seeding).section("run").get("seed", 1).integer(0, INT64_MAX - kMostRuns);
    place_of(tree, "run.seed", root_.location()) = seed + run % replicas_;
  }
  return root_.with_tree(std::move(tree));
}

std::string ScanPoints::label(std::int64_t run) const {
  std::vector<std::string> parts;
  parts.reserve(axes_.size() + 1);
  for (std::size_t axis = 0; axis < axes_.size(); ++axis)
    parts.push_back(axes_[axis].name + " = " + leaf_text(axes_[axis].values[place(run / replicas_, axis)]));
  if (replicas_ > 1 || axes_.empty()) parts.push_back(fmt::format("replica {}", run % replicas_));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<std::int64_t> ScanPoints::sample() const {
  std::set<std::int64_t> chosen{0, runs() - replicas_};
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    // What is not a number may be a file's name or a misspelt word, and tells nothing of its neighbours.
    const std::int64_t last = std::ssize(axes_[axis].values) - 1;
    const std::int64_t steps = axes_[axis].is_numeric() ? std::min<std::int64_t>(last, 4) : last;
    for (std::int64_t step = 1; step <= steps; ++step)
      chosen.insert(last * step / steps * stride(axis) * replicas_);
  }
  return {chosen.begin(), chosen.end()};
}

}  // namespace isobit
