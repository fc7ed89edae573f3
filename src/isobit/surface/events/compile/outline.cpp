#include "isobit/surface/events/compile/outline.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "isobit/surface/model/pattern.hpp"
#include "isobit/surface/model/refusals.hpp"

namespace isobit::surface::events {
namespace {

bool same_numbers(const Placement& a, const Placement& b) {
  const auto numbers = [](const Placement& placement) {
    const Barrier& barrier = placement.barrier;
    return std::tie(placement.weight, barrier.height, barrier.slope, barrier.lone_change, barrier.offset,
                    barrier.bounded);
  };
  return numbers(a) == numbers(b);
}

Move::Follows energy_followed(const Reaction& reaction, const Barrier& barrier) {
  if (reaction.instant) return Move::Follows::kNone;
  if (reaction.law == RateLaw::kInitialState) return Move::Follows::kInitial;
  const bool is_fixed = reaction.law == RateLaw::kBep && barrier.slope == 0 && !barrier.bounded;
  return is_fixed ? Move::Follows::kNone : Move::Follows::kChange;
}

Move move_of(const Outline& outline, const Model& model, const Reaction& reaction,
             const Placement& placement) {
  if (meets_itself(placement.terms, model.lattice)) refuse(reaction, kMeetsItself);
  std::vector<Term> terms = placement.terms;
  std::ranges::sort(terms);
  const Cell back = Cell{} - terms[0].place.cell;
  Move move{.tier = reaction.instant ? kInstant : kTimed,
            .follows = energy_followed(reaction, placement.barrier)};
  for (const Term& term : terms) {
    move.places.push_back(outline.torus.fold(term.place.moved(back)));
    move.before.push_back(outline.alphabet.code(term.before, term.pose_before));
    move.after.push_back(outline.alphabet.code(term.after, term.pose_after));
  }
  for (const Bystander& bystander : placement.bystanders) {
    const Place place = outline.torus.fold(bystander.place.moved(back));
    const bool has_poses = model.has_poses();
    const Index last = has_poses ? outline.alphabet.wall(place.site) : bystander.state + 1;
    for (Index code = bystander.state; code < last; ++code) {
      if (outline.alphabet.state(place.site, code) == bystander.state)
        move.bystanders.emplace_back(Need{place, code}, bystander.stride);
    }
  }
  return move;
}

void add_reaction(Outline& outline, const Model& model, int index) {
  const Reaction& reaction = model.reactions[index];
  const Index table = reaction.rate_table.empty() ? 0 : outline.factors;
  outline.factors += reaction.rate_table.size();
  const auto first_source = std::ssize(outline.sources);
  for (int number = 0; number < std::ssize(reaction.placements); ++number) {
    const Placement& placement = reaction.placements[number];
    const auto source = std::find_if(
        outline.sources.begin() + first_source, outline.sources.end(),
        [&](Source known) { return same_numbers(reaction.placements[known.placement], placement); });
    Move& move = outline.moves.emplace_back(move_of(outline, model, reaction, placement));
    move.reaction = index;
    move.kinetics = source - outline.sources.begin();
    if (source == outline.sources.end()) outline.sources.push_back({index, number, table});
  }
}

// On a lattice smaller than a figure, it meets its own periodic images.
std::vector<Product> figures_of(const Outline& outline, const Model& model) {
  std::map<std::vector<Need>, double> energies;
  for (const Cluster& cluster : model.clusters) {
    for (const Figure& figure : cluster.figures) {
      std::vector<Need> needs;
      for (const Term& term : figure.terms) {
        if (model.stances[term.pose_before].foot == 0)
          needs.push_back({term.place, outline.alphabet.code(term.before, term.pose_before)});
      }
      const Cell back = Cell{} - std::ranges::min(needs).place.cell;
      for (Need& need : needs) need.place = outline.torus.fold(need.place.moved(back));
      std::ranges::sort(needs);
      needs.erase(std::unique(needs.begin(), needs.end()), needs.end());
      if (std::ranges::adjacent_find(needs, {}, &Need::place) == needs.end())
        energies[needs] += figure.energy;
    }
  }
  std::vector<Product> figures;
  for (const auto& [needs, energy] : energies) {
    if (energy != 0) figures.push_back({needs, energy});
  }
  return figures;
}

}  // namespace

Place Torus::fold(Place place) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (!periodic[axis]) continue;
    const int half = (size[axis] - 1) / 2;
    const int rest = (place.cell[axis] + half) % size[axis];
    place.cell[axis] = (rest < 0 ? rest + size[axis] : rest) - half;
  }
  return place;
}

Alphabet::Alphabet(const Model& model)
    : states_(model.species_count()),
      poses_(model.lattice.sites.size()),
      pose_codes_{0},
      pose_states_{kEmpty} {
  for (const UnitSite& site : model.lattice.sites) types_.push_back(site.type);
  for (Pose pose = 1; pose < std::ssize(model.stances); ++pose) {
    const Stance& stance = model.stances[pose];
    const int site = stance.feet[stance.foot].site;
    pose_codes_.push_back(wall(site));
    pose_states_.push_back(stance.state);
    poses_[site].push_back(pose);
    constexpr Index kMostCodes = 65535;
    if (wall(site) > kMostCodes) {
      throw InputError(
          "molecules can stand on one site in more than 65535 ways; give those on several sites "
          "site types or angles that fix their shape");
    }
  }
}

Outline::Outline(const Model& model)
    : torus{model.lattice.size, model.lattice.periodic},
      alphabet(model),
      census_size(model.census_size()),
      reactions(static_cast<int>(model.reactions.size())),
      has_ramp(model.conditions.ramp != 0) {
  for (int axis = 0; axis < model.lattice.axes; ++axis) has_walls = has_walls || !torus.periodic[axis];
  for (int index = 0; index < reactions; ++index) {
    if (model.reactions[index].can_happen()) add_reaction(*this, model, index);
  }
  std::ranges::sort(moves);
  figures = figures_of(*this, model);
}

}  // namespace isobit::surface::events
