#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "isobit/flow/velocity.hpp"
#include "isobit/reactor/model/material.hpp"

namespace isobit::reactor {

/// How the fuel moves, as plain data.
struct FuelFlow {
  /// By material: the share of its volume that flows. It is 0 for a solid.
  std::vector<double> fractions;
  std::vector<std::string> material_names;

  /// The volume that crosses a unit of area in a second. Without it, the flow is that of `channels`.
  std::optional<flow::Velocity> velocity;
  /// By region: the same along the model's last axis.
  std::vector<double> channels;
  /// A factor on the whole flow, as a formula of the time.
  Formula speed{1};
  /// The times of a file's levels, between which its velocity is linear, and the last that all files cover.
  std::vector<double> breaks;
  double last_time = std::numeric_limits<double>::infinity();

  /// The faces of the model through which fuel may enter and leave.
  std::array<bool, kFaces> open{};
  /// How long the way back from the outlets takes in the flow of time 0, before `speed`. Without a loop,
  /// fresh fuel enters.
  std::optional<double> loop_time;
  /// The largest relative change that may be made so that the flow keeps its volume.
  double max_correction = 0;
  Location location;
};

}  // namespace isobit::reactor
