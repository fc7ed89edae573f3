#include "isobit/surface/rules/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/surface/model/pattern.hpp"
#include "isobit/surface/model/rates.hpp"
#include "isobit/surface/model/refusals.hpp"
#include "isobit/surface/rules/followers.hpp"
#include "isobit/surface/rules/tickets.hpp"

namespace isobit::surface {
namespace {

int counter_for(const Model& model, int reaction, const std::vector<Term>& terms,
                std::vector<Counter>& counters) {
  std::map<int, int> changes;
  for (const Term& term : terms) {
    --changes[model.census_index(term.place.site, term.before)];
    ++changes[model.census_index(term.place.site, term.after)];
  }
  std::erase_if(changes, [](const auto& entry) { return entry.second == 0; });
  const Counter counter{reaction, {changes.begin(), changes.end()}};
  auto known = std::ranges::find(counters, counter);
  if (known == counters.end()) known = counters.insert(known, counter);
  return static_cast<int>(known - counters.begin());
}

// The logarithm of a process's Boltzmann factor: a constant, and a part for each outside site by its state.
struct Exponents {
  double constant = 0;
  std::map<Place, std::vector<double>> by_place;
};

void add_pair_energies(const Model& model, const std::vector<Term>& terms, State Term::* state, double sign,
                       Exponents& exponents) {
  for (const Term& term : terms) {
    if (!term.changes()) continue;
    for (const PairEnergy& pair : model.pair_energies) {
      if (pair.site != term.place.site || pair.state != term.*state || pair.energy == 0) continue;
      const Place place = pair.other.moved(term.place.cell);
      const auto inside = std::ranges::find(terms, place, &Term::place);
      if (inside == terms.end()) {
        exponents.by_place[place].resize(model.species.size());
        exponents.by_place[place][pair.other_state] += sign * pair.energy;
      } else if ((*inside).*state == pair.other_state) {
        // A pair of two changing sites is met from both ends.
        exponents.constant += sign * pair.energy * (inside->changes() ? 0.5 : 1);
      }
    }
  }
}

Exponents exponents_of(const Model& model, const Reaction& reaction, const std::vector<Term>& terms) {
  Exponents exponents;
  add_pair_energies(model, terms, &Term::before, 1, exponents);
  if (reaction.law != RateLaw::kInitialState) add_pair_energies(model, terms, &Term::after, -1, exponents);
  return exponents;
}

double span_of(const Exponents& exponents) {
  double span = std::fabs(exponents.constant);
  for (const auto& [place, by_state] : exponents.by_place)
    span += std::ranges::max(by_state) - std::ranges::min(by_state);
  return span;
}

void add_interactions(const Model& model, const Reaction& reaction, Process& process) {
  const Exponents exponents = exponents_of(model, reaction, process.change.terms);
  process.law = reaction.law;
  process.boltzmann = isobit::exp(exponents.constant);
  double largest = process.boltzmann;
  for (const auto& [place, by_state] : exponents.by_place) {
    const auto [least, most] = std::ranges::minmax(by_state);
    if (least == most) continue;
    Influence& influence = process.influences.emplace_back(Influence{place, {}});
    for (const double exponent : by_state) influence.factors.push_back(isobit::exp(exponent));
    largest *= std::ranges::max(influence.factors);
  }
  const double bound = rate_factor(process.law, largest);
  process.rate *= bound;
  process.scale = 1 / bound;
}

// A changing site must not be its own neighbour around the lattice, nor that of another such site.
void require_room(const Lattice& lattice, const Reaction& reaction, const Process& process) {
  for (const Term& term : process.change.terms) {
    for (const Influence& influence : process.influences) {
      if (term.changes() && lattice.is_one_site(term.place, influence.place)) refuse(reaction, kMeetsItself);
    }
  }
}

void add_reaction(const Model& model, int index, Program& program) {
  const Reaction& reaction = model.reactions[index];
  if (!reaction.can_happen()) return;
  for (const Placement& placement : reaction.placements) {
    const int counter = counter_for(model, index, placement.terms, program.counters);
    if (reaction.instant) {
      program.instants.push_back({placement.terms, counter});
      continue;
    }
    for (const int anchor : placement.anchors) {
      Process process{
          .change = {seen_from(placement.terms, placement.terms[anchor].place.cell), counter},
          .rate = lone_rate(model, reaction, placement) / static_cast<double>(placement.anchors.size())};
      std::swap(process.change.terms[0], process.change.terms[anchor]);
      add_interactions(model, reaction, process);
      require_room(model.lattice, reaction, process);
      program.trial_rate += process.rate;
      if (!std::isfinite(2 * program.trial_rate))
        refuse(reaction, "its rate is too large; use other units of time");
      if (process.rate > 0) program.processes.push_back(std::move(process));
    }
  }
}

std::string add_followers(const Lattice& lattice, Program& program) {
  for (Process& process : program.processes) {
    if (!find_followers(program.instants, process)) {
      return fmt::format(
          "one step can set off more than {} instant reactions, or a chain of them with no end",
          kMostFollowers);
    }
    for (int axis = 0; axis < lattice.axes; ++axis) {
      if (lattice.periodic[axis] && process.box().width(axis) > lattice.size[axis]) {
        return "one step with all that it involves is wider than the lattice";
      }
    }
  }
  return "";
}

}  // namespace

void Box::include(const Cell& cell) {
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = std::min(low[axis], cell[axis]);
    high[axis] = std::max(high[axis], cell[axis]);
  }
}

std::vector<Place> Process::footprint() const {
  std::vector<Place> places(change.terms.size());
  std::ranges::transform(change.terms, places.begin(), &Term::place);
  for (const Influence& influence : influences) places.push_back(influence.place);
  for (const Follower& follower : followers) {
    for (const Term& term : follower.change.terms) places.push_back(term.place);
  }
  return places;
}

Box Process::box() const {
  Box box;
  for (const Place& place : footprint()) box.include(place.cell);
  return box;
}

std::string trial_obstacle(const Model& model) {
  if (std::string obstacle = asynchronous_obstacle(model); !obstacle.empty()) return obstacle;
  if (model.species_count() > kMostTrialSpecies)
    return fmt::format("it has more than {} species", kMostTrialSpecies - 1);
  std::size_t processes = 0;
  for (const Reaction& reaction : model.reactions) {
    for (const Placement& placement : reaction.placements)
      processes += reaction.instant ? 1 : placement.anchors.size();
  }
  if (processes > kMostProcesses)
    return fmt::format("it has more than {} orientations of reactions in a unit cell", kMostProcesses);
  constexpr double kLargestSpan = 700;  // the range of exp
  for (const Reaction& reaction : model.reactions) {
    for (const Placement& placement : reaction.placements) {
      const double span = reaction.instant ? 0 : span_of(exponents_of(model, reaction, placement.terms));
      if (!(span < kLargestSpan))
        return fmt::format("the interactions of \"{}\" add up to {:.0f} kT, beyond {}", reaction.name, span,
                           kLargestSpan);
    }
  }
  return "";
}

Program compile(const Model& model) {
  Program program;
  for (int index = 0; index < std::ssize(model.reactions); ++index) add_reaction(model, index, program);
  if (program.processes.empty()) {
    throw InputError(model.reactions.front().location, "nothing can happen; give a reaction a rate above 0");
  }
  deal_tickets(program);
  program.serial_reason = add_followers(model.lattice, program);
  const auto include_writes = [&](const Change& change) {
    for (const Term& term : change.terms) {
      if (term.changes()) program.writes.include(term.place.cell);
    }
  };
  for (Process& process : program.processes) {
    if (!program.serial_reason.empty()) process.followers.clear();
    for (const Place& place : process.footprint()) program.reads.include(place.cell);
    include_writes(process.change);
    for (const Follower& follower : process.followers) include_writes(follower.change);
  }
  return program;
}

}  // namespace isobit::surface
