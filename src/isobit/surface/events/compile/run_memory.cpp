// Lays out the memory of a run.
#include <algorithm>

#include "isobit/compute/extent.hpp"
#include "isobit/surface/events/compile/draft.hpp"
#include "isobit/surface/events/compile/geometry.hpp"
#include "isobit/surface/events/kernel/task.hpp"

namespace isobit::surface::events {
namespace {

// Levels of `count` nodes and fewer, each padded to whole fans, up to a root. Returns their size without it.
Index stack_levels(std::size_t count, TierTables& tier) {
  std::size_t size = 0;
  for (tier.levels = 0; count > 1; count = pieces<std::size_t>(count, kFan)) {
    size += pieces<std::size_t>(count, kFan) * kFan;
    require_countable(static_cast<double>(size));
    tier.level_start[++tier.levels] = static_cast<Index>(size);
  }
  return static_cast<Index>(size);
}

void plot_tier(const Tables& tables, TierTables& tier, Plot& busy) {
  constexpr std::size_t kCacheLine = 64;
  require_countable(static_cast<double>(tables.cells) * tier.groups);
  if (tables.by_class == 0) {
    tier.sums = busy.reserve<double>(stack_levels(tables.cells * tier.groups, tier) + 1, kCacheLine);
    tier.fits = busy.reserve<Index>(std::size_t{tables.cells} * tier.groups);
    return;
  }
  tier.words = pieces<Index>(tables.cells, 64);
  tier.nodes = stack_levels(pieces<Index>(tier.words, kFan), tier);
  tier.class_rates = busy.reserve<double>(tier.class_rows * kFan);
  tier.class_counts = busy.reserve<std::int32_t>(tier.class_rows * kFan);
  tier.class_bits =
      busy.reserve<std::uint64_t>(std::size_t{tier.classes} * tier.words + (kFan - tier.words % kFan) % kFan);
  tier.class_nodes = busy.reserve<std::int32_t>(std::size_t{tier.classes} * tier.nodes);
}

// The most jobs of an event, and one more, which a list may write without keeping it.
void plot_jobs(Draft& draft, Plot& busy) {
  std::vector<Index> most_twins;
  for (const Group& group : draft.groups[kTimed]) {
    const auto twins = std::span(draft.twins).subspan(group.moves.first + 1, length(group.moves));
    most_twins.push_back(std::ranges::max(twins, {}, &Twins::varying).varying);
  }
  std::size_t leaves = 0;
  std::size_t twins = most_twins.empty() ? 0 : std::ranges::max(most_twins);
  for (std::size_t move = 0; move < draft.effects.size(); ++move) {
    const auto& affected = draft.effects[move].affected;
    leaves = std::max<std::size_t>(
        {leaves, length(affected[kTimed]) + length(draft.felt[move]), length(affected[kInstant])});
    std::size_t own = 0;
    for (const Neighbour& neighbour : draft.neighbours.at(affected[kTimed]))
      own += most_twins[neighbour.group];
    for (const Feeler& feeler : draft.feelers.at(draft.felt[move])) own += most_twins[feeler.group];
    twins = std::max(twins, own);
  }
  for (TierTables& tier : draft.tables.tiers) {
    if (tier.groups == 0) continue;
    tier.leaf_jobs = busy.reserve<Job>(leaves + 1);
    tier.old_sums = busy.reserve<double>(leaves);
  }
  draft.tables.paths = busy.reserve<Index>(leaves);
  draft.tables.twin_jobs = busy.reserve<Job>(twins + 1);
  draft.tables.twin_rates = busy.reserve<double>(twins);
}

}  // namespace

void plot_run(Draft& draft, std::size_t outcomes) {
  const Outline& outline = draft.outline;
  Tables& tables = draft.tables;
  Plot plot;
  plot.reserve<Head>(1);
  tables.events = plot.reserve<std::int64_t>(tables.reactions);
  tables.kinetics = plot.reserve<Kinetics>(tables.by_class != 0 ? 0 : outline.sources.size());
  tables.factors = plot.reserve<double>(tables.by_class != 0 ? 0 : outline.factors);
  tables.drifts = plot.reserve<Drift>(outline.has_ramp ? tables.reactions : 0);
  tables.outcome_rates = plot.reserve<double>(1 + outcomes);

  Plot busy;
  tables.census = busy.reserve<double>(tables.census_size);
  tables.integral = busy.reserve<double>(tables.census_size);
  plot_tier(tables, tables.tiers[kTimed], busy);
  if (tables.has_instants != 0) plot_tier(tables, tables.tiers[kInstant], busy);
  if (tables.by_class == 0) plot_jobs(draft, busy);
  tables.fields.values =
      busy.reserve<double>(std::size_t{tables.cells} * outline.alphabet.sites() * tables.fields.slots);
  tables.codes = busy.reserve<std::byte>(
      std::size_t{tables.cells} * outline.alphabet.sites() * (tables.by_class != 0 ? 1 : 2), sizeof(Index));
  tables.busy_bytes = busy.reserve<double>(0).offset;
  tables.busy_start = plot.reserve<std::byte>(tables.busy_bytes, 64).offset;
}

}  // namespace isobit::surface::events
