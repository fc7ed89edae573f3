#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "isobit/io/setting.hpp"
#include "isobit/surface/engines/engine.hpp"
#include "isobit/surface/observing/outset.hpp"
#include "isobit/surface/observing/start.hpp"
#include "isobit/surface/observing/stopping.hpp"

namespace isobit::surface {

namespace events {
class Mechanism;
}

/// As in a case file, in the order of Mode.
inline constexpr std::array kModeNames{"asynchronous", "block", "extended-block", "synchronous"};
inline constexpr std::array kTemplates{9, 13, 25, 49};

struct Output {
  Cadence samples;
  Cadence snapshots;
  Cadence pair_samples;
  std::int64_t snapshot_pictures = 0;
  int pair_shells = 0;
  bool lattice = false;
  bool specnum = false;
  /// A weight for each gas, or none.
  std::vector<double> selectivity;
};

struct RateControl {
  int gas = 0;
  /// Each step is run this much faster, and this much slower.
  double factor = 0;
  /// A reaction stands for its reverse too.
  std::vector<int> steps;
};

/// A case as it was read and checked.
struct SurfaceCase {
  Model model;
  Start start;
  Outset outset;
  /// Without a program, this has only the seed.
  Dynamics dynamics;
  /// The mechanism as it is compiled for trials, or for the rejection-free engine.
  Program program;
  std::shared_ptr<const events::Mechanism> mechanism;
  /// Why `mode = "exact"` took the rejection-free engine.
  std::string engine_reason;

  /// The limits of the run.
  double time = kNever;
  double events = kNever;
  std::optional<Until> until;
  /// None for the second half of the run, wherever it ends.
  std::optional<double> average_from;
  Output output;
  std::optional<RateControl> rate_control;
  bool checks_stiffness = false;
  Location size_location;
  /// As the case gives it.
  std::uint64_t seed = 0;

  bool makes_trials() const { return mechanism == nullptr; }
  bool may_end_early() const { return events < kNever || until; }
  std::string mode_name() const {
    return makes_trials() ? kModeNames[static_cast<int>(dynamics.mode)] : "rejection-free";
  }
  System system() const { return {model, program, dynamics}; }
};

/// Gives a case whose start is known its `run.seed`.
void set_seed(SurfaceCase& surface, std::uint64_t seed);

/// With `for_trials`, it is refused unless the asynchronous engine can run it to a fixed time.
SurfaceCase read_surface_case(const Setting& root, bool for_trials = false);

}  // namespace isobit::surface
