#include "surface/events/models.hpp"

#include <algorithm>

#include "isobit/io/archive.hpp"
#include "isobit/surface/trials/random.hpp"

namespace isobit::surface {
namespace {

constexpr State kDimer = 3;

class Draws {
 public:
  explicit Draws(std::uint64_t seed) : seed_(seed) {}
  double between(double low, double high) {
    return low + (high - low) * 0x1p-32 * philox(seed_, {count_++, 0, 0, 0}).a;
  }
  int below(std::size_t count) { return static_cast<int>(between(0, static_cast<double>(count))); }
  State state() { return static_cast<State>(below(3)); }

 private:
  std::uint64_t seed_;
  std::uint32_t count_ = 0;
};

template <class Visit>
void for_each_bond(const Lattice& lattice, const Visit& visit) {
  for (int site = 0; site < lattice.sites_per_cell(); ++site) {
    for (const Place& other : lattice.sites[site].neighbours) visit(Place{{}, site}, other);
  }
}

Place neighbour_of(const Lattice& lattice, const Place& place, Draws& draws) {
  const std::vector<Place>& neighbours = lattice.sites[place.site].neighbours;
  return neighbours[draws.below(neighbours.size())].moved(place.cell);
}

// A molecule on two sites that lands, falls apart, and has an energy with an A beside its second foot.
void add_dimers(Model& model, Draws& draws) {
  model.species.emplace_back("dimer");
  Reaction lands{.name = "lands", .rate = draws.between(0.1, 0.5)};
  Reaction parts{.name = "parts", .rate = draws.between(0.5, 2)};
  Cluster beside;
  for_each_bond(model.lattice, [&](const Place& first, const Place& second) {
    const auto pose = static_cast<Pose>(model.stances.size());
    const Cell back = Cell{} - second.cell;
    model.stances.push_back({kDimer, 0, {first, second}});
    model.stances.push_back({kDimer, 1, {first.moved(back), second.moved(back)}});
    lands.placements.push_back(
        {{{first, kEmpty, kDimer, kWhole, pose}, {second, kEmpty, kDimer, kWhole, pose + 1}}});
    parts.placements.push_back({{{first, kDimer, kA, pose}, {second, kDimer, kEmpty, pose + 1}}});
    beside.figures.push_back({{{first, kDimer, kDimer, pose, pose},
                               {second, kDimer, kDimer, pose + 1, pose + 1},
                               {neighbour_of(model.lattice, second, draws), kA, kA}},
                              draws.between(-0.5, 0.5)});
  });
  model.reactions.push_back(lands);
  model.reactions.push_back(parts);
  model.clusters.push_back(beside);
}

// Figures along random walks that skip some sites, so they may meet themselves on a small lattice.
void add_figures(Model& model, int count, Draws& draws) {
  Cluster& cluster = model.clusters.emplace_back();
  for (int figure = 0; figure < count; ++figure) {
    Place place{{}, draws.below(model.lattice.sites.size())};
    std::vector<Term> terms;
    for (int left = draws.below(4); left >= 0; --left, place = neighbour_of(model.lattice, place, draws)) {
      const State state = draws.state();
      if (terms.empty() || draws.below(4) != 0) terms.push_back({place, state, state});
    }
    cluster.figures.push_back({terms, draws.between(-0.6, 0.6)});
  }
}

void vary_law(const Lattice& lattice, Reaction& reaction, Draws& draws) {
  reaction.law = static_cast<RateLaw>(draws.below(4));
  const bool counts_bystanders = draws.below(5) == 0;
  if (counts_bystanders) reaction.rate_table = {reaction.rate, 0, 2 * reaction.rate, 0.3};
  for (Placement& placement : reaction.placements) {
    placement.weight = 1 + draws.below(5) / 4;
    for (int stride = 1; counts_bystanders && stride <= 2; ++stride)
      placement.bystanders.push_back({neighbour_of(lattice, placement.terms[0].place, draws),
                                      static_cast<State>(draws.below(2) + 1), stride});
    if (counts_bystanders) continue;
    placement.barrier.height = draws.between(0, 1);
    if (reaction.law == RateLaw::kBep)
      placement.barrier = {draws.between(0, 1), draws.below(3) * 0.5, draws.between(-1, 1),
                           draws.between(-1, 1), draws.below(2) == 0};
  }
}

}  // namespace

Model bare_model(const std::string& lattice, const Cell& size) {
  Model model{.lattice = standard_lattice(lattice), .species = {"empty", "A", "B"}};
  model.lattice.size = size;
  for (int axis = 0; axis < model.lattice.axes; ++axis) model.lattice.periodic[axis] = true;
  model.conditions = {.temperature = 300, .thermal_energy = 1};
  return model;
}

Reaction& add_step(Model& model, const std::vector<State>& before, const std::vector<State>& after,
                   double rate) {
  Reaction reaction{.name = "step " + std::to_string(model.reactions.size()), .rate = rate};
  for (int site = 0; before.size() == 1 && site < model.lattice.sites_per_cell(); ++site)
    reaction.placements.push_back({{{{{}, site}, before[0], after[0]}}});
  for_each_bond(model.lattice, [&](const Place& first, const Place& second) {
    if (before.size() == 2)
      reaction.placements.push_back({{{first, before[0], after[0]}, {second, before[1], after[1]}}});
  });
  return model.reactions.emplace_back(reaction);
}

void pair_last_steps(Model& model) {
  const int last = static_cast<int>(model.reactions.size()) - 1;
  model.reactions[last].reverse = last - 1;
  model.reactions[last - 1].reverse = last;
  model.reactions[last].scalable = model.reactions[last - 1].scalable = true;
}

void add_pair_energy(Model& model, State first, State second, double energy) {
  Cluster& cluster = model.clusters.emplace_back();
  for_each_bond(model.lattice, [&](const Place& from, const Place& to) {
    cluster.figures.push_back({{{from, first, first}, {to, second, second}}, energy});
  });
}

Model random_model(std::uint64_t seed, int sites) {
  Draws draws(seed);
  Model model = bare_model(kStandardLattices[draws.below(sites < 8 ? 4 : 5)], {1, 1, 1});
  Lattice& lattice = model.lattice;
  for (int axis = 0; axis < lattice.axes; ++axis) {
    lattice.periodic[axis] = draws.below(3) != 0 && (axis == 0 || sites >= 4 * lattice.sites_per_cell());
    lattice.size[axis] = lattice.periodic[axis] ? 2 : 1;
  }
  for (int tries = 0; tries < sites; ++tries) {
    const int axis = draws.below(lattice.axes);
    if (++lattice.size[axis], lattice.site_count() > sites) --lattice.size[axis];
  }
  lattice.site_types.resize(lattice.sites.size());
  for (int site = 0; site < lattice.sites_per_cell(); ++site) lattice.sites[site].type = site;

  add_step(model, {kEmpty}, {kA}, draws.between(0.5, 2));
  add_step(model, {kA}, {kEmpty}, draws.between(0.5, 2));
  pair_last_steps(model);
  add_step(model, {kA}, {kB}, draws.between(0.2, 1));
  for (int count = draws.below(4); count > 0; --count) {
    const State state = draws.state();
    add_step(model, {state, draws.state()},
             {static_cast<State>((state + 1 + draws.below(2)) % 3), draws.state()}, draws.between(0.1, 0.5));
  }
  if (draws.below(3) == 0) add_dimers(model, draws);
  for (Reaction& reaction : model.reactions) vary_law(lattice, reaction, draws);
  add_figures(model, draws.below(3) * draws.below(8), draws);
  if (draws.below(3) == 0) {
    // The first spreads as far as there are A.
    add_step(model, {kB, kA}, {kEmpty, kB}, 0).instant = true;
    add_step(model, {kB, kB}, {kEmpty, kEmpty}, 0).instant = true;
  }
  return model;
}

Model crowded_model(std::uint64_t seed, int sites) {
  Model model = random_model(seed, sites);
  Draws draws(~seed);
  add_figures(model, 30, draws);
  for (Figure& figure : model.clusters.back().figures) figure.energy /= 4;
  add_step(model, {kA, kEmpty}, {kEmpty, kA}, 0.3).law = RateLaw::kGlauber;
  return model;
}

void add_ramp(Model& model, double ramp) {
  model.conditions.ramp = ramp;
  for (Reaction& reaction : model.reactions) {
    if (!reaction.rate_table.empty()) reaction.drift = {1.5, 100, -2e-3, 1e-6, 1e-9, -1e-12};
    reaction.rate_table.clear();
    for (Placement& placement : reaction.placements) placement.bystanders.clear();
  }
}

Departure departure_of(const Model& model, std::uint64_t seed) {
  return {.model = &model, .mechanism = compile_events(model), .seed = seed, .reads_energy = true};
}

std::unique_ptr<Trajectory> start(const Model& model, std::uint64_t seed) {
  return make_rejection_free(departure_of(model, seed));
}

Reading go_to(Trajectory& trajectory, double time, std::int64_t count) {
  const Leg leg{{time}, {count}};
  Reading reading;
  do {
    trajectory.aim(leg);
    trajectory.advance();
    trajectory.read(trajectory.readings() - 1, reading);
  } while (reading.cause == Reading::Cause::kPause && !(reading.halted && time == kNever));
  return reading;
}

std::vector<std::byte> saved(Trajectory& trajectory) {
  std::vector<std::byte> bytes;
  Archive archive = Archive::into(bytes);
  trajectory.keep(archive);
  return bytes;
}

brute_force::Configuration configuration_of(const Model& model, Trajectory& trajectory) {
  const std::vector<std::byte> bytes = saved(trajectory);
  Archive archive(bytes);
  const std::int64_t count = model.lattice.site_count();
  std::vector<State> states(count);
  std::vector<Pose> poses(count);
  archive.keep_part("states", Device::cpu(), states.data(), 0, count);
  if (model.has_poses()) archive.keep_part("poses", Device::cpu(), poses.data(), 0, count);
  brute_force::Configuration sites(count);
  for (std::int64_t site = 0; site < count; ++site) sites[site] = {states[site], poses[site]};
  return sites;
}

}  // namespace isobit::surface
