#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "isobit/surface/engines/engine.hpp"
#include "isobit/surface/engines/trajectory.hpp"
#include "isobit/surface/observing/earlier_result.hpp"
#include "isobit/surface/observing/lattice_array.hpp"

namespace isobit::surface {

/// A whole lattice, as a run hands it on.
struct CarriedLattice {
  /// In the order of rows, without gaps.
  std::vector<State> states;
  /// As in Layout; none if every molecule covers one site.
  std::vector<Pose> poses;
};

struct Start {
  /// The share of each type's sites that each species holds, by Model::census_index.
  std::vector<double> coverages;
  std::optional<EarlierResult> result;
  std::optional<LatticeArray> array;
  std::shared_ptr<const CarriedLattice> carried;
};

struct FirstState {
  /// On the host, as make_engine takes them; none if the lattice is empty.
  Buffer<State> states;
  Census census;
};

/// The rank's share of what the start gives, without a margin or the model's own seeds; none if that is
/// nothing.
Buffer<State> starting_states(const Model& model, const Start& start, const Random& random,
                              const Device& device);

/// The lattice at time 0 for the engines that make trials, after any instant reactions that the start allows.
FirstState first_state(const System& system, const Start& start, const Device& device);

}  // namespace isobit::surface
