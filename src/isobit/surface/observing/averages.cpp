#include "isobit/surface/observing/averages.hpp"

#include <algorithm>

namespace isobit::surface {

void Averages::mark(Ledger& ledger) {
  marks_.push_back({ledger.now(), ledger.take_census_sums(), ledger.events()});
}

Estimate Averages::coverage(const Ledger& ledger, int type, int state) const {
  const Model& model = system_.model;
  const auto sites =
      static_cast<double>(type < 0 ? model.lattice.site_count() : model.lattice.site_count(type));
  const auto total = [&](const auto& census) {
    double sum = 0;
    for (int other = 0; other < std::ssize(model.lattice.site_types); ++other) {
      if (type < 0 || type == other)
        sum += static_cast<double>(census[other * model.species_count() + state]);
    }
    return sum;
  };
  if (slot_of(marks_.back().tick) == slot_of(marks_.front().tick)) return {total(ledger.census()) / sites};
  std::vector<double> sums;
  std::vector<double> weights;
  for (std::size_t bin = 1; bin < marks_.size(); ++bin) {
    sums.push_back(total(marks_[bin].census_sums));
    weights.push_back(sites * static_cast<double>(slot_of(marks_[bin].tick) - slot_of(marks_[bin - 1].tick)));
  }
  return estimate(sums, weights);
}

Estimate Averages::rate(const std::vector<int>& weights) const {
  std::vector<double> sums;
  std::vector<double> site_times;
  for (std::size_t bin = 1; bin < marks_.size(); ++bin) {
    std::int64_t sum = 0;
    for (std::size_t reaction = 0; reaction < weights.size(); ++reaction) {
      sum += weights[reaction] * (marks_[bin].events[reaction] - marks_[bin - 1].events[reaction]);
    }
    sums.push_back(static_cast<double>(sum));
    site_times.push_back(static_cast<double>(system_.model.lattice.site_count()) *
                         system_.dynamics.time_at(marks_[bin].tick - marks_[bin - 1].tick));
  }
  return estimate(sums, site_times);
}

void Averages::report(const Ledger& ledger, Value& summary) const {
  const Model& model = system_.model;
  auto fewest_samples = static_cast<double>(marks_.size() - 1);
  const auto entry = [&](const Estimate& mean, double factor = 1) {
    fewest_samples = std::min(fewest_samples, mean.samples);
    Value table;
    table["value"] = mean.value * factor;
    table["error"] = mean.error * factor;
    return table;
  };
  const std::vector<std::string>& types = model.lattice.site_types;
  for (int state = 0; state < model.species_count(); ++state) {
    summary["mean_coverage"][model.species[state]] = entry(coverage(ledger, -1, state));
    for (int type = 0; types.size() > 1 && type < std::ssize(types); ++type) {
      summary["mean_coverage_by_site_type"][types[type]][model.species[state]] =
          entry(coverage(ledger, type, state));
    }
  }
  summary["tof"] = Value::table();
  summary["tof_per_cell"] = Value::table();
  for (std::size_t gas = 0; gas < model.gases.size(); ++gas) {
    std::vector<int> made(model.reactions.size());
    std::ranges::transform(model.reactions, made.begin(),
                           [&](const Reaction& reaction) { return reaction.gas[gas]; });
    const Estimate mean = rate(made);
    summary["tof"][model.gases[gas]] = entry(mean);
    summary["tof_per_cell"][model.gases[gas]] = entry(mean, model.lattice.sites_per_cell());
  }
  for (std::size_t reaction = 0; reaction < model.reactions.size(); ++reaction) {
    std::vector<int> only(model.reactions.size());
    only[reaction] = 1;
    Value& table = summary["reactions"][model.reactions[reaction].name];
    table["events"] = ledger.events()[reaction];
    table["rate"] = entry(rate(only));
  }
  constexpr double kEnoughSamples = 10;
  Value& averaging = summary["averaging"];
  averaging["from"] = system_.dynamics.time_at(marks_.front().tick);
  averaging["independent_samples"] = fewest_samples;
  if (fewest_samples < kEnoughSamples) {
    averaging["caution"] =
        "the averaged time is short beside the surface's memory, so errors may be too small; run longer";
  }
}

}  // namespace isobit::surface
