#include "isobit/surface/reading/output_reader.hpp"

#include <algorithm>

#include "isobit/formula/suggestion.hpp"
#include "isobit/surface/reading/lattice_reader.hpp"

namespace isobit::surface {
namespace {

constexpr double kMostSamples = 1e6;

Cadence read_cadence(const Setting& setting, const SurfaceCase& surface) {
  if (setting.is_word("none")) return {};
  Cadence cadence;
  if (setting.is_table()) {
    setting.allow_only({"time", "events", "factor"});
    cadence.by_events = setting.has("events");
    if (cadence.by_events == setting.has("time")) setting.fail("needs either `time` or `events`");
    cadence.step =
        cadence.by_events ? static_cast<double>(setting["events"].integer(1)) : setting["time"].positive();
    if (const auto factor = setting.find("factor")) {
      cadence.factor = factor->number();
      if (cadence.factor < 1.001) factor->fail("must be at least 1.001");
    }
  } else {
    cadence.step = setting.positive();
  }
  // Where a run has several limits, as decks do, one of them is often far out of reach.
  const bool is_only_limit = !surface.until && (cadence.by_events ? surface.time : surface.events) == kNever;
  if (is_only_limit && cadence.point(kMostSamples + 1) <= (cadence.by_events ? surface.events : surface.time))
    setting.fail("gives more than a million samples; use a longer one");
  return cadence;
}

Cadence usual_samples(const SurfaceCase& surface) {
  constexpr double kSamples = 100;
  constexpr double kFactor = 1.1;
  if (!surface.may_end_early()) return {surface.time / kSamples};
  if (!surface.until && surface.time == kNever) return {std::ceil(surface.events / kSamples), true};
  return surface.makes_trials() ? Cadence{1 / surface.program.trial_rate, false, kFactor}
                                : Cadence{100, true, kFactor};
}

Cadence read_pair_samples(const Setting& table, const SurfaceCase& surface) {
  const Setting count = table.get("pair_samples", 1);
  const auto samples = static_cast<double>(count.integer(1, kMostSamples));
  const std::optional<Setting> interval = table.find("pair_interval");
  if (interval ? interval->is_word("none") : samples == 1) return {};
  if (!surface.average_from)
    (interval ? *interval : count).fail("needs run.average_from in a run that may end early");
  if (!interval && surface.time == kNever) count.fail("needs run.time; or use pair_interval");
  const double span = surface.time - *surface.average_from;
  const double step = interval ? interval->positive() : span / samples;
  if (interval && !surface.may_end_early() && span / step > kMostSamples + 1)
    interval->fail("gives more than a million samples; use a longer one");
  return {.step = step, .origin = *surface.average_from};
}

std::vector<double> read_selectivity(const Setting& setting, const Model& model) {
  std::vector<double> weights(model.gases.size());
  for (const Setting& entry : setting.is_table() ? setting.entries() : setting.items()) {
    if (setting.is_table()) {
      weights[find_gas(model, entry.name(), entry)] = entry.positive();
    } else {
      weights[find_gas(model, entry.text(), entry)] = 1;
    }
  }
  if (std::ssize(weights) - std::ranges::count(weights, 0.0) < 2) setting.fail("needs two products or more");
  return weights;
}

}  // namespace

int find_gas(const Model& model, std::string name, const Setting& where) {
  if (name.ends_with("(g)")) name.resize(name.size() - 3);
  const auto found = std::ranges::find(model.gases, name);
  if (found == model.gases.end())
    where.fail("no reaction makes or uses a gas \"" + name + "\"; " + suggestion(name, model.gases));
  return static_cast<int>(found - model.gases.begin());
}

bool samples_by_events(const Setting& table) {
  return std::ranges::any_of(table.entries(), [](const Setting& entry) {
    return entry.name().ends_with("interval") && entry.is_table() && entry.has("events");
  });
}

Output read_output(const Setting& table, const SurfaceCase& surface) {
  constexpr int kMostPairShells = 100;
  table.allow_only({"interval", "snapshot_interval", "snapshot_pictures", "lattice", "specnum", "selectivity",
                    "pair_shells", "pair_samples", "pair_interval"});
  Output output;
  output.samples = table.has("interval") ? read_cadence(table["interval"], surface) : usual_samples(surface);
  output.snapshots = read_cadence(table.get("snapshot_interval", "none"), surface);
  output.snapshot_pictures = table.get("snapshot_pictures", 100).integer(0);
  output.pair_shells = static_cast<int>(table.get("pair_shells", 0).integer(0, kMostPairShells));
  if (output.pair_shells > 0) require_distances(table["pair_shells"], surface.model.lattice);
  const Cadence pair_samples = read_pair_samples(table, surface);
  if (output.pair_shells > 0) output.pair_samples = pair_samples;
  output.lattice = table.get("lattice", true).boolean();
  output.specnum = table.get("specnum", false).boolean();
  if (const auto products = table.find("selectivity"))
    output.selectivity = read_selectivity(*products, surface.model);
  return output;
}

Value setting_of(const Cadence& cadence) {
  if (cadence.step == 0) return "none";
  if (!cadence.by_events && cadence.factor == 0) return cadence.step;
  Value table;
  if (cadence.by_events) table["events"] = static_cast<std::int64_t>(cadence.step);
  if (!cadence.by_events) table["time"] = cadence.step;
  if (cadence.factor != 0) table["factor"] = cadence.factor;
  return table;
}

}  // namespace isobit::surface
