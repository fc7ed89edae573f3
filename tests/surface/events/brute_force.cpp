#include "surface/events/brute_force.hpp"

#include <algorithm>
#include <cmath>

namespace isobit::surface::brute_force {
namespace {

std::vector<Cell> cells_of(const Lattice& lattice) {
  std::vector<Cell> cells(lattice.cell_count());
  for (int cell = 0; cell < std::ssize(cells); ++cell)
    cells[cell] = {cell % lattice.size[0], cell / lattice.size[0] % lattice.size[1],
                   cell / lattice.size[0] / lattice.size[1]};
  return cells;
}

// Negative beyond a closed edge.
int index_of(const Lattice& lattice, const Place& place, const Cell& from) {
  int index = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const int size = lattice.size[axis];
    const int at = place.cell[axis] + from[axis];
    if (!lattice.periodic[axis] && (at < 0 || at >= size)) return -1;
    index = index * size + (at % size + size) % size;
  }
  return index * lattice.sites_per_cell() + place.site;
}

bool fits(const Lattice& lattice, const std::vector<Term>& terms, const Cell& cell,
          const Configuration& sites) {
  return std::ranges::all_of(terms, [&](const Term& term) {
    const int index = index_of(lattice, term.place, cell);
    return index >= 0 && sites[index] == std::pair(term.before, term.pose_before);
  });
}

// Of the figures with a site at which `other` differs, or of all if there is no other.
double energy_near(const Model& model, const Configuration& sites, const Configuration* other) {
  double sum = 0;
  for (const Cell& cell : cells_of(model.lattice)) {
    const auto differs = [&](const Term& term) {
      const int index = index_of(model.lattice, term.place, cell);
      return other == nullptr || sites[index] != (*other)[index];
    };
    for (const Cluster& cluster : model.clusters) {
      for (const Figure& figure : cluster.figures) {
        if (fits(model.lattice, figure.terms, cell, sites) && std::ranges::any_of(figure.terms, differs))
          sum += figure.energy;
      }
    }
  }
  return sum;
}

double prefactor(const Model& model, const Reaction& reaction, double time) {
  const double now = model.conditions.temperature_at(time);
  const double start = model.conditions.temperature;
  if (now == start) return reaction.rate;
  double exponent = reaction.drift[0] * std::log(now / start) + reaction.drift[1] * (1 / now - 1 / start);
  for (int power = 1; power <= 4; ++power)
    exponent += reaction.drift[power + 1] * (std::pow(now, power) - std::pow(start, power));
  return reaction.rate * std::exp(exponent);
}

double rate_of(const Model& model, const Reaction& reaction, const Placement& placement, const Cell& cell,
               const Configuration& from, const Configuration& to, double time) {
  if (reaction.instant) return placement.weight;
  int entry = 0;
  for (const Bystander& bystander : placement.bystanders) {
    const int index = index_of(model.lattice, bystander.place, cell);
    if (index >= 0 && from[index].first == bystander.state) entry += bystander.stride;
  }
  const double kt = model.conditions.thermal_energy_at(time);
  const double change = energy_near(model, to, &from) - energy_near(model, from, &to);
  const Barrier& law = placement.barrier;
  double barrier = law.height + law.slope * (change + law.offset - law.lone_change);
  if (law.bounded) barrier = std::max({0.0, change + law.offset, barrier});
  const double rate =
      placement.weight * std::exp(-barrier / kt) *
      (reaction.rate_table.empty() ? prefactor(model, reaction, time) : reaction.rate_table[entry]);
  switch (reaction.law) {
    case RateLaw::kInitialState: return rate * std::exp(energy_near(model, from, &to) / kt);
    case RateLaw::kMetropolis: return rate * std::min(1.0, std::exp(-change / kt));
    case RateLaw::kGlauber: return rate / (1 + std::exp(change / kt));
    default: return rate;
  }
}

class Chain {
 public:
  explicit Chain(const Model& model) : model_(model) {
    number(Configuration(model.lattice.site_count()));
    // The list grows on the way.
    for (std::size_t done = 0; done < states_.size();) {
      for (const Transition& transition : transitions(model, states_[done++])) number(transition.to);
    }
  }

  /// The unknowns are the states' probabilities, their integrals over time, and the events by reaction.
  std::size_t size() const { return 2 * states_.size() + model_.reactions.size(); }

  std::vector<double> slope(const std::vector<double>& unknowns, double time) {
    if (flows_.empty() || (model_.conditions.ramp != 0 && time != flows_time_)) find_flows(time);
    std::vector<double> slope(size());
    for (std::size_t state = 0; state < states_.size(); ++state) {
      slope[states_.size() + state] = unknowns[state];
      if (is_fleeting(state)) continue;
      for (const Flow& flow : flows_[state]) {
        slope[state] -= unknowns[state] * flow.rate;
        arrive(flow, unknowns[state] * flow.rate, slope);
      }
    }
    return slope;
  }

  Means means(const std::vector<double>& unknowns) const {
    Means means{std::vector<double>(model_.census_size()),
                std::vector<double>(model_.census_size()),
                {unknowns.begin() + 2 * std::ssize(states_), unknowns.end()}};
    for (std::size_t state = 0; state < states_.size(); ++state) {
      for (int site = 0; site < std::ssize(states_[state]); ++site) {
        const int index =
            model_.census_index(site % model_.lattice.sites_per_cell(), states_[state][site].first);
        means.census[index] += unknowns[state];
        means.census_integral[index] += unknowns[states_.size() + state];
      }
    }
    return means;
  }

 private:
  struct Flow {
    std::size_t to;
    int reaction;
    double rate;
  };

  std::size_t number(const Configuration& sites) {
    const auto [found, is_new] = numbers_.try_emplace(sites, states_.size());
    if (is_new) states_.push_back(sites);
    return found->second;
  }

  void find_flows(double time) {
    flows_.assign(states_.size(), {});
    flows_time_ = time;
    for (std::size_t state = 0; state < states_.size(); ++state) {
      for (const Transition& transition : transitions(model_, states_[state], time))
        flows_[state].push_back({numbers_.at(transition.to), transition.reaction, transition.rate});
    }
  }

  bool is_fleeting(std::size_t state) const {
    return !flows_[state].empty() && model_.reactions[flows_[state][0].reaction].instant;
  }

  void arrive(const Flow& flow, double flux, std::vector<double>& slope) const {
    slope[2 * states_.size() + flow.reaction] += flux;
    if (!is_fleeting(flow.to)) {
      slope[flow.to] += flux;
      return;
    }
    double weights = 0;
    for (const Flow& next : flows_[flow.to]) weights += next.rate;
    for (const Flow& next : flows_[flow.to]) arrive(next, flux * next.rate / weights, slope);
  }

  const Model& model_;
  std::vector<Configuration> states_;
  std::map<Configuration, std::size_t> numbers_;
  std::vector<std::vector<Flow>> flows_;
  double flows_time_ = 0;
};

std::vector<double> moved(std::vector<double> from, const std::vector<double>& slope, double by) {
  for (std::size_t index = 0; index < from.size(); ++index) from[index] += by * slope[index];
  return from;
}

}  // namespace

double energy(const Model& model, const Configuration& sites) { return energy_near(model, sites, nullptr); }

std::vector<Transition> transitions(const Model& model, const Configuration& sites, double time) {
  std::vector<Transition> timed;
  std::vector<Transition> instant;
  for (const Cell& cell : cells_of(model.lattice)) {
    for (int index = 0; index < std::ssize(model.reactions); ++index) {
      const Reaction& reaction = model.reactions[index];
      for (const Placement& placement : reaction.placements) {
        if (!fits(model.lattice, placement.terms, cell, sites)) continue;
        Configuration to = sites;
        for (const Term& term : placement.terms)
          to[index_of(model.lattice, term.place, cell)] = {term.after, term.pose_after};
        const double rate = rate_of(model, reaction, placement, cell, sites, to, time);
        if (rate > 0) (reaction.instant ? instant : timed).push_back({to, index, rate});
      }
    }
  }
  return instant.empty() ? timed : instant;
}

Means master_equation(const Model& model, double time, int steps) {
  Chain chain(model);
  std::vector<double> unknowns(chain.size());
  unknowns[0] = 1;
  const double h = time / steps;
  for (int step = 0; step < steps; ++step) {
    const auto first = chain.slope(unknowns, step * h);
    const auto second = chain.slope(moved(unknowns, first, h / 2), (step + 0.5) * h);
    const auto third = chain.slope(moved(unknowns, second, h / 2), (step + 0.5) * h);
    const auto fourth = chain.slope(moved(unknowns, third, h), (step + 1) * h);
    unknowns = moved(moved(moved(moved(unknowns, first, h / 6), second, h / 3), third, h / 3), fourth, h / 6);
  }
  return chain.means(unknowns);
}

}  // namespace isobit::surface::brute_force
