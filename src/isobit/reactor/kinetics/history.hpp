#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "isobit/io/recorder.hpp"
#include "isobit/io/value.hpp"
#include "isobit/reactor/kinetics/schedule.hpp"
#include "isobit/reactor/model/model.hpp"

namespace isobit::reactor {

/// The states that are kept of the past: a second-order step needs two, and its error a third.
inline constexpr int kPast = 3;

/// One for each of the last states, the newest first.
using Weights = std::array<double, kPast>;

/// The core as a whole at the end of a step. This is a part of the checkpoint format.
struct Moment {
  double time = 0;
  double watts = 0;
  double reactivity = 0;
  /// Its part from the precursors that the flow brings in or takes out.
  double drift = 0;
  double mean_kelvin = 0;
  double hottest_kelvin = 0;
  /// How many states, up to kPast, lie on one smooth piece with this one and the step that led to it.
  std::int64_t smooth = 1;
};

/// The weights of the polynomial through `count` moments from `newest` back.
Weights polynomial_weights(const Moment* newest, int count, double time);

/// The core at a time that is not past the last moment. At a jump, it is the state after it.
Moment interpolated(const std::vector<Moment>& history, double time);

/// Records the history up to `end`, at each sample and at each step, and returns its part of the summary.
Value report_history(const std::vector<Moment>& history, double end, double sample, const Model& model,
                     Recorder& recorder);

}  // namespace isobit::reactor
