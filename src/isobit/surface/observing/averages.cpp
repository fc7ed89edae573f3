#include "isobit/surface/observing/averages.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

namespace isobit::surface {
namespace {

// Both are set so that a steady series of 32 independent bins seldom fails, since a run has dozens.
constexpr double kEnoughSamples = 8;
constexpr double kClearDrift = 3.5;

double largest_size(std::span<const double> weights) {
  double largest = 0;
  for (const double weight : weights) largest = std::max(largest, std::fabs(weight));
  return largest;
}

// How many sites of a species each reaction frees of it.
std::vector<double> removal_weights(const Model& model, int state) {
  std::vector<double> weights(model.reactions.size());
  for (std::size_t index = 0; index < weights.size(); ++index) {
    const Reaction& reaction = model.reactions[index];
    if (!reaction.can_happen()) continue;
    const std::vector<Term>& terms = reaction.placements[0].terms;
    const auto lost =
        std::ranges::count(terms, state, &Term::before) - std::ranges::count(terms, state, &Term::after);
    weights[index] = std::max(0.0, static_cast<double>(lost));
  }
  return weights;
}

double total_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

std::vector<double> gas_weights(const Model& model, int gas) {
  std::vector<double> made(model.reactions.size());
  std::ranges::transform(model.reactions, made.begin(),
                         [&](const Reaction& reaction) { return reaction.gas[gas]; });
  return made;
}

std::vector<double> weighted_events(std::span<const Mark> edges, std::span<const double> weights) {
  std::vector<double> sums(edges.size() - 1);
  const std::size_t first = edges[0].totals.size() - weights.size();
  for (std::size_t reaction = 0; reaction < weights.size(); ++reaction) {
    if (weights[reaction] == 0) continue;
    for (std::size_t bin = 0; bin < sums.size(); ++bin) {
      sums[bin] +=
          weights[reaction] * (edges[bin + 1].totals[first + reaction] - edges[bin].totals[first + reaction]);
    }
  }
  return sums;
}

Averages::Averages(const Model& model, std::vector<Mark> edges, Reading last)
    : model_(model), edges_(std::move(edges)), last_(std::move(last)) {
  for (int state = 0; state < model.species_count(); ++state) coverages_.push_back(coverage(-1, state));
  for (int gas = 0; gas < std::ssize(model.gases); ++gas) tofs_.push_back(rate(gas_weights(model, gas)));
}

Estimate Averages::coverage(int type, int state) const {
  const int species = model_.species_count();
  const int first = type < 0 ? 0 : type * species;
  const int last = type < 0 ? model_.census_size() : first + species;
  // The sites' time is summed like the species', so that one that fills them has a mean of exactly 1.
  std::vector<double> sums(edges_.size() - 1);
  std::vector<double> site_times(sums.size());
  for (std::size_t bin = 0; bin < sums.size(); ++bin) {
    const std::vector<double>& before = edges_[bin].totals;
    const std::vector<double>& after = edges_[bin + 1].totals;
    for (int index = first; index < last; ++index) site_times[bin] += after[index] - before[index];
    for (int index = first + state; index < last; index += species) sums[bin] += after[index] - before[index];
  }
  if (total_of(site_times) > 0) return estimate(sums, site_times);
  std::int64_t held = 0;
  for (int index = first + state; index < last; index += species) held += last_.census[index];
  const std::int64_t sites = type < 0 ? model_.lattice.site_count() : model_.lattice.site_count(type);
  return {static_cast<double>(held) / static_cast<double>(sites)};
}

Estimate Averages::rate(std::span<const double> weights) const {
  std::vector<double> site_times(edges_.size() - 1);
  for (std::size_t bin = 0; bin < site_times.size(); ++bin)
    site_times[bin] =
        static_cast<double>(model_.lattice.site_count()) * (edges_[bin + 1].time - edges_[bin].time);
  return estimate(weighted_events(edges_, weights), site_times, last_.halted ? 0 : largest_size(weights));
}

double Averages::fewest_samples() const {
  auto fewest = static_cast<double>(edges_.size() - 1);
  for (const Estimate& mean : coverages_) fewest = std::min(fewest, mean.samples);
  for (const Estimate& mean : tofs_) fewest = std::min(fewest, mean.samples);
  return fewest;
}

std::vector<std::string> Averages::drifting() const {
  std::vector<std::string> keys;
  for (std::size_t state = 0; state < coverages_.size(); ++state) {
    if (std::fabs(coverages_[state].drift) > kClearDrift)
      keys.push_back("mean_coverage." + model_.species[state]);
  }
  for (std::size_t gas = 0; gas < tofs_.size(); ++gas) {
    if (std::fabs(tofs_[gas].drift) > kClearDrift) keys.push_back("tof." + model_.gases[gas]);
  }
  return keys;
}

std::string Averages::idle_part() const {
  const std::array ends{edges_.front(), edges_.back()};
  for (int state = 1; state < model_.species_count(); ++state) {
    const std::vector<double> weights = removal_weights(model_, state);
    const double held = coverages_[state].value * static_cast<double>(model_.lattice.site_count());
    if (largest_size(weights) > 0 && total_of(weighted_events(ends, weights)) < held)
      return model_.species[state] + " stays on the surface for longer than the averaged time";
  }
  std::vector<double> has_gas(model_.reactions.size());
  std::ranges::transform(model_.reactions, has_gas.begin(), [](const Reaction& reaction) {
    return reaction.can_happen() && std::ranges::count(reaction.gas, 0) < std::ssize(reaction.gas) ? 1 : 0;
  });
  const bool exchanges_none = largest_size(has_gas) > 0 && total_of(weighted_events(ends, has_gas)) == 0;
  return exchanges_none ? "no gas was made or used in the averaged time" : "";
}

std::string Averages::doubt() const {
  if (last_.halted && events() == 0) return "";
  if (const std::vector<std::string> keys = drifting(); !keys.empty())
    return keys.front() + " still drifts, so the means are not those of a steady state";
  if (fewest_samples() < kEnoughSamples)
    return "the averaged time is short beside the surface's memory, so errors may be too small";
  const std::string idle = idle_part();
  return idle.empty() ? "" : idle + ", so slow steps may yet change the means";
}

void Averages::report_selectivity(std::span<const double> weights, Value& summary) const {
  std::vector<std::vector<double>> made(weights.size());
  std::vector<double> total(edges_.size() - 1);
  for (int gas = 0; gas < std::ssize(weights); ++gas) {
    made[gas] = weighted_events(edges_, gas_weights(model_, gas));
    for (double& count : made[gas]) count *= weights[gas];
    std::ranges::transform(total, made[gas], total.begin(), std::plus{});
  }
  const bool has_products = total_of(total) != 0;
  for (std::size_t gas = 0; gas < weights.size(); ++gas) {
    if (weights[gas] == 0) continue;
    Value& entry = summary["selectivity"][model_.gases[gas]];
    entry = estimate(made[gas], total, largest_size(weights)).entry();
    if (!has_products) entry["value"] = entry["error"] = Value{};
  }
}

void Averages::report(std::span<const double> selectivity, Value& summary) const {
  const std::vector<std::string>& types = model_.lattice.site_types;
  for (int state = 0; state < model_.species_count(); ++state) {
    const std::string& name = model_.species[state];
    summary["mean_coverage"][name] = coverages_[state].entry();
    for (int type = 0; types.size() > 1 && type < std::ssize(types); ++type)
      summary["mean_coverage_by_site_type"][types[type]][name] = coverage(type, state).entry();
    if (state != kEmpty && model_.has_poses()) {
      summary["mean_molecules"][name] =
          coverages_[state].entry(static_cast<double>(model_.lattice.site_count()) / model_.feet[state]);
    }
  }
  summary["tof"] = Value::table();
  summary["tof_per_cell"] = Value::table();
  for (std::size_t gas = 0; gas < tofs_.size(); ++gas) {
    summary["tof"][model_.gases[gas]] = tofs_[gas].entry();
    summary["tof_per_cell"][model_.gases[gas]] = tofs_[gas].entry(model_.lattice.sites_per_cell());
  }
  report_selectivity(selectivity, summary);
  std::vector<double> only(model_.reactions.size());
  for (std::size_t reaction = 0; reaction < only.size(); ++reaction) {
    Value& table = summary["reactions"][model_.reactions[reaction].name];
    table["events"] = last_.reaction_events[reaction];
    only[reaction] = 1;
    table["rate"] = rate(only).entry();
    only[reaction] = 0;
  }
  Value& averaging = summary["averaging"];
  averaging["from"] = edges_.front().time;
  averaging["independent_samples"] = fewest_samples();
  averaging["drifting"] = drifting();
  const std::string reason = doubt();
  averaging["steady"] = reason.empty();
  // Under a ramp, no longer run would be steady.
  if (!reason.empty() && model_.conditions.ramp == 0) averaging["caution"] = reason + "; run longer";
}

}  // namespace isobit::surface
