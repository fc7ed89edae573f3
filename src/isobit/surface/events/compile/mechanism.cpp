#include "isobit/surface/events/compile/mechanism.hpp"

#include <algorithm>

#include "isobit/compute/extent.hpp"
#include "isobit/surface/events/kernel/task.hpp"

namespace isobit::surface::events {
namespace {

// The node that tells moves of one group apart, which agree in what they need of the sites below `depth`.
std::int32_t add_node(Draft& draft, Range moves, std::size_t depth, Group& group,
                      std::vector<std::int32_t>& matcher) {
  const std::vector<Move>& all = draft.outline.moves;
  if (depth == all[moves.first].places.size()) return ~static_cast<std::int32_t>(moves.first);
  const Place& place = all[moves.first].places[depth];
  const Index number = draft.places.number(place);
  const std::size_t node = matcher.size();
  matcher.push_back(static_cast<std::int32_t>(number));
  matcher.resize(matcher.size() + draft.outline.alphabet.wall(place.site) + 1);
  for (Index first = moves.first, last = first; first < moves.last; first = last) {
    const Index code = all[first].before[depth];
    while (last < moves.last && all[last].before[depth] == code) ++last;
    group.senses.emplace_back(number, code);
    const std::int32_t child = add_node(draft, {first, last}, depth + 1, group, matcher);
    matcher[node + 1 + code] = child;
  }
  return static_cast<std::int32_t>(node);
}

void add_groups(Draft& draft) {
  const std::vector<Move>& moves = draft.outline.moves;
  std::vector<std::int32_t> matcher(1);
  for (Index first = 0, last = 0; first < moves.size(); first = last) {
    const Move& move = moves[first];
    while (last < moves.size() && moves[last].tier == move.tier && moves[last].places == move.places) ++last;
    Group& group = draft.groups[move.tier].emplace_back(Group{{first, last}});
    group.root = add_node(draft, group.moves, 0, group, matcher);
  }
  draft.tables.matcher = draft.block.add(matcher);
  for (const Tier tier : {kTimed, kInstant}) draft.tables.tiers[tier].groups = draft.groups[tier].size();
  draft.tables.has_instants = draft.groups[kInstant].empty() ? 0 : 1;
}

void add_writes(Draft& draft) {
  const Alphabet& alphabet = draft.outline.alphabet;
  std::vector<Write> writes;
  for (const Move& move : draft.outline.moves) {
    const auto first = static_cast<Index>(writes.size());
    for (std::size_t term = 0; term < move.places.size(); ++term) {
      if (move.before[term] == move.after[term]) continue;
      const int site = move.places[term].site;
      writes.push_back({draft.places.number(move.places[term]), move.after[term],
                        alphabet.census_index(site, move.before[term]),
                        alphabet.census_index(site, move.after[term])});
    }
    draft.effects.push_back(
        {.writes = {first, static_cast<Index>(writes.size())}, .reaction = move.reaction});
  }
  draft.tables.writes = draft.block.add(writes);
}

// Lists for each move the groups that sense a code which it removes or writes.
void add_affected(Draft& draft, Tier tier) {
  std::map<std::pair<int, Index>, std::vector<std::pair<Index, Cell>>> sensing;
  for (Index group = 0; group < draft.groups[tier].size(); ++group) {
    for (const auto& [number, code] : draft.groups[tier][group].senses) {
      const Place& place = draft.places.list()[number];
      sensing[{place.site, code}].emplace_back(group, place.cell);
    }
  }
  std::map<Need, std::vector<Neighbour>> known;
  const auto sensors = [&](const Need& need) -> const std::vector<Neighbour>& {
    const auto [found, is_new] = known.try_emplace(need);
    if (!is_new) return found->second;
    for (const auto& [group, cell] : sensing[{need.place.site, need.code}])
      found->second.push_back(
          {draft.places.number(draft.outline.torus.fold({need.place.cell - cell, 0})), group});
    std::ranges::sort(found->second);
    return found->second;
  };
  for (std::size_t index = 0; index < draft.effects.size(); ++index) {
    const Move& move = draft.outline.moves[index];
    std::vector<Neighbour> affected;
    for (std::size_t term = 0; term < move.places.size(); ++term) {
      if (move.before[term] == move.after[term]) continue;
      for (const Index code : {move.before[term], move.after[term]}) {
        std::vector<Neighbour> both;
        std::ranges::set_union(affected, sensors({move.places[term], code}), std::back_inserter(both));
        affected = std::move(both);
      }
    }
    draft.effects[index].affected[tier] = draft.neighbours.add(affected);
  }
}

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
    return;
  }
  tier.words = pieces<Index>(tables.cells, 64);
  tier.nodes = stack_levels(pieces<Index>(tier.words, kFan), tier);
  tier.class_rates = busy.reserve<double>(tier.class_rows * kFan);
  tier.class_counts = busy.reserve<std::int32_t>(tier.class_rows * kFan);
  tier.class_bits =
      busy.reserve<std::uint64_t>(std::size_t{tier.classes} * tier.words + (kFan - tier.words % kFan) % kFan);
  tier.class_nodes = busy.reserve<Index>(std::size_t{tier.classes} * tier.nodes);
}

void plot_run(Draft& draft, std::size_t outcomes) {
  const Outline& outline = draft.outline;
  Tables& tables = draft.tables;
  Plot plot;
  plot.reserve<Head>(1);
  tables.events = plot.reserve<std::int64_t>(tables.reactions);
  tables.kinetics = plot.reserve<Kinetics>(tables.by_class != 0 ? 0 : outline.sources.size());
  tables.factors = plot.reserve<double>(tables.by_class != 0 ? 0 : outline.factors);
  tables.drifts = plot.reserve<Drift>(outline.has_ramp ? tables.reactions : 0);
  tables.outcome_rates = plot.reserve<double>(outcomes);

  Plot busy;
  tables.census = busy.reserve<double>(tables.census_size);
  tables.integral = busy.reserve<double>(tables.census_size);
  plot_tier(tables, tables.tiers[kTimed], busy);
  if (tables.has_instants != 0) plot_tier(tables, tables.tiers[kInstant], busy);
  Index longest = 0;
  for (const Effect& effect : draft.effects) {
    for (const Range& affected : effect.affected) longest = std::max(longest, affected.last - affected.first);
  }
  tables.dirty = busy.reserve<Index>(tables.by_class != 0 ? 0 : longest);
  tables.codes = busy.reserve<std::byte>(
      std::size_t{tables.cells} * outline.alphabet.sites() * (tables.by_class != 0 ? 1 : 2), sizeof(Index));
  tables.busy_bytes = busy.reserve<double>(0).offset;
  tables.busy_start = plot.reserve<std::byte>(tables.busy_bytes, 64).offset;
}

}  // namespace

Mechanism::Mechanism(Outline outline) : outline_(std::move(outline)) {
  Draft draft{outline_};
  Tables& tables = draft.tables;
  tables.census_size = pieces(outline_.census_size, kCensusBlock) * kCensusBlock;
  tables.reactions = outline_.reactions;
  tables.has_ramp = outline_.has_ramp ? 1 : 0;
  draft.places.number({});
  add_groups(draft);
  add_ratings(draft);
  add_writes(draft);
  for (const Tier tier : {kTimed, kInstant}) add_affected(draft, tier);
  for (const Effect& effect : draft.effects) {
    reach_ += (effect.affected[kTimed].last - effect.affected[kTimed].first) /
              static_cast<double>(draft.effects.size());
  }
  if (!outline_.has_ramp) outcomes_ = add_classes(draft);
  if (tables.by_class == 0) {
    tables.neighbours = draft.block.add(draft.neighbours.items());
    for (const Tier tier : {kTimed, kInstant}) {
      std::vector<std::int32_t> roots(draft.groups[tier].size());
      std::ranges::transform(draft.groups[tier], roots.begin(), &Group::root);
      tables.tiers[tier].roots = draft.block.add(roots);
    }
  }
  tables.effects = draft.block.add(draft.effects);
  geometry_ = Geometry(outline_.torus, outline_.alphabet.sites(), draft.places.list(), tables);
  tables.longest_chain = 1'000'000 + std::int64_t{16} * tables.cells * outline_.alphabet.sites();
  plot_run(draft, outcomes_.size());
  block_ = draft.block.with(tables);
  energies_ = draft.energies.items();
}

std::span<const std::byte> Mechanism::geometry_block() const {
  std::call_once(geometry_made_, [&] { geometry_block_ = geometry_.block(tables()); });
  return geometry_block_;
}

}  // namespace isobit::surface::events
