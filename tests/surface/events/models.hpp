#pragma once

#include <memory>
#include <vector>

#include "isobit/surface/events/rejection_free.hpp"
#include "surface/events/brute_force.hpp"

// Models made without a reader, and ways to run them.
namespace isobit::surface {

inline constexpr State kA = 1;
inline constexpr State kB = 2;

/// A periodic lattice with the species A and B and no reactions, at a kT of 1.
Model bare_model(const std::string& lattice, const Cell& size);

/// Adds a step on a site, or on each bond in each direction, and returns it.
Reaction& add_step(Model& model, const std::vector<State>& before, const std::vector<State>& after,
                   double rate);
/// Makes the last two reactions each other's reverse, and lets stiffness scaling slow them.
void pair_last_steps(Model& model);
/// Adds an energy for each ordered pair of neighbours.
void add_pair_energy(Model& model, State first, State second, double energy);

/// A model with any of the engine's features on about `sites` sites. Its instant reactions come to an end.
Model random_model(std::uint64_t seed, int sites);
/// The same with so many figures that most such models get fields.
Model crowded_model(std::uint64_t seed, int sites);
/// Gives a model a ramp, with drifting prefactors in place of its bystanders.
void add_ramp(Model& model, double ramp);

Departure departure_of(const Model& model, std::uint64_t seed);
std::unique_ptr<Trajectory> start(const Model& model, std::uint64_t seed);
/// The last reading of as many legs as it takes to reach the time or the count, or to halt.
Reading go_to(Trajectory& trajectory, double time, std::int64_t count = kNoCount);

std::vector<std::byte> saved(Trajectory& trajectory);
brute_force::Configuration configuration_of(const Model& model, Trajectory& trajectory);

}  // namespace isobit::surface
