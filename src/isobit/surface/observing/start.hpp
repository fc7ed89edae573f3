#pragma once

#include <optional>
#include <vector>

#include "isobit/surface/engines/engine.hpp"
#include "isobit/surface/observing/earlier_result.hpp"

namespace isobit::surface {

struct Start {
  /// The share of each type's sites that each species holds, by Model::census_index.
  std::vector<double> coverages;
  std::optional<EarlierResult> result;
};

/// The number of sites by Model::census_index.
using Census = std::vector<std::int64_t>;

struct FirstState {
  /// On the host; none if the lattice is empty.
  Buffer<State> states;
  Census census;
};

/// About how much memory it takes to run the instant reactions that given coverages allow.
double settling_bytes(const System& system, const Start& start);

/// The lattice at time 0, after any instant reactions that the start allows.
FirstState first_state(const System& system, const Start& start, const Device& device);

}  // namespace isobit::surface
