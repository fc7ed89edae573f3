#include "isobit/surface/events/compile/mechanism.hpp"

#include <algorithm>

#include "isobit/compute/extent.hpp"
#include "isobit/surface/model/refusals.hpp"

namespace isobit::surface::events {
namespace {

// The node that tells moves of one group apart, which agree in what they need of the sites below `depth`.
std::int32_t add_node(Draft& draft, Range moves, std::size_t depth, Group& group,
                      std::vector<std::int32_t>& matcher) {
  const std::vector<Move>& all = draft.outline.moves;
  if (depth == all[moves.first].places.size()) {
    draft.twins[moves.first + 1].count = moves.last - moves.first;
    return -static_cast<std::int32_t>(moves.first + 1);
  }
  const Place& place = all[moves.first].places[depth];
  const Index number = draft.places.number(place);
  const std::size_t node = matcher.size();
  matcher.resize(matcher.size() + draft.outline.alphabet.wall(place.site) + 1);
  for (Index first = moves.first, last = first; first < moves.last; first = last) {
    const Index code = all[first].before[depth];
    while (last < moves.last && all[last].before[depth] == code) ++last;
    group.needs.emplace_back(number, code);
    const std::int32_t child = add_node(draft, {first, last}, depth + 1, group, matcher);
    matcher[node + code] = child;
  }
  return static_cast<std::int32_t>(node);
}

void add_groups(Draft& draft) {
  const std::vector<Move>& moves = draft.outline.moves;
  Index most_codes = 0;
  for (int site = 0; site < draft.outline.alphabet.sites(); ++site)
    most_codes = std::max(most_codes, draft.outline.alphabet.wall(site) + 1);
  std::vector<std::int32_t> matcher(most_codes);
  std::vector<Index> places;
  draft.twins.resize(moves.size() + 1);
  for (Index first = 0, last = 0; first < moves.size(); first = last) {
    const Move& move = moves[first];
    while (last < moves.size() && moves[last].tier == move.tier && moves[last].places == move.places) ++last;
    Group& group = draft.groups[move.tier].emplace_back(Group{{first, last}});
    group.root.node = add_node(draft, group.moves, 0, group, matcher);
    group.root.places.first = places.size();
    for (const Place& place : move.places) places.push_back(draft.places.number(place));
    group.root.places.last = places.size();
    std::ranges::sort(group.needs);
    group.needs.erase(std::unique(group.needs.begin(), group.needs.end()), group.needs.end());
  }
  draft.tables.group_places = draft.block.add(places);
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
      if (!move.changes(term)) continue;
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

// Finds the twins whose rates no other site changes, and returns their outcomes. Many have the same.
std::vector<Outcome> add_fixed_twins(Draft& draft) {
  const auto is_fixed = [](const Rating& rating) {
    return length(rating.form.rows) + length(rating.form.branches) + length(rating.probes) +
               length(rating.bystanders) ==
           0;
  };
  std::vector<Outcome> outcomes;
  std::map<std::vector<std::pair<Index, Index>>, Index> totals;
  for (Index fit = 1; fit < draft.twins.size(); fit += draft.twins[fit].count) {
    Twins& twins = draft.twins[fit];
    const auto ratings = std::span(draft.ratings).subspan(fit - 1, twins.count);
    if (!std::ranges::all_of(ratings, is_fixed)) {
      twins.varying = twins.count;
      continue;
    }
    std::vector<std::pair<Index, Index>> numbers;
    for (const Rating& rating : ratings) numbers.emplace_back(rating.kinetics, rating.form.constant);
    const auto [known, is_new] = totals.try_emplace(numbers, outcomes.size() + twins.count);
    twins.total = known->second;
    for (Index twin = 0; is_new && twin < twins.count; ++twin)
      outcomes.push_back({fit - 1 + twin, {draft.energies.items()[ratings[twin].form.constant]}, twin > 0});
  }
  return outcomes;
}

// What Raters read.
void add_rating_tables(Draft& draft) {
  Tables& tables = draft.tables;
  tables.rows = draft.block.add(draft.rows.items());
  tables.branches = draft.block.add(draft.branches);
  tables.bystanders = draft.block.add(draft.bystanders);
  tables.ratings = draft.block.add(draft.ratings);
}

void add_tree(Draft& draft) {
  Tables& tables = draft.tables;
  add_rating_tables(draft);
  tables.twins = draft.block.add(draft.twins);
  tables.neighbours = draft.block.add(draft.neighbours.items());
  tables.felt = draft.block.add(draft.felt);
  tables.feelers = draft.block.add(draft.feelers.items());
  for (const Tier tier : {kTimed, kInstant}) {
    std::vector<Root> roots(draft.groups[tier].size());
    std::ranges::transform(draft.groups[tier], roots.begin(), &Group::root);
    tables.tiers[tier].roots = draft.block.add(roots);
  }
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
  add_ratings(draft, Figures(outline_.torus, outline_.figures));
  Expansion whole;
  for (Product figure : outline_.figures) whole.add(figure.needs, figure.energy);
  tables.cell_energy = add_form(draft, std::move(whole));
  add_writes(draft);
  add_affected(draft);
  reach_ = reach_of(draft);
  add_rating_tables(draft);
  if (!outline_.has_ramp) outcomes_ = add_classes(draft);
  if (tables.by_class == 0) {
    add_fields(draft);
    outcomes_ = add_fixed_twins(draft);
    add_tree(draft);
  }
  tables.effects = draft.block.add(draft.effects);
  geometry_ = Geometry(outline_.torus, outline_.alphabet.sites(), draft.places.list(), tables);
  tables.longest_chain = longest_chain(std::int64_t{tables.cells} * outline_.alphabet.sites());
  plot_run(draft, outcomes_.size());
  block_ = draft.block.with(tables);
  energies_ = draft.energies.items();
}

std::span<const std::byte> Mechanism::geometry_block() const {
  std::call_once(geometry_made_, [&] { geometry_block_ = geometry_.block(tables()); });
  return geometry_block_;
}

}  // namespace isobit::surface::events
