#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "isobit/io/setting.hpp"
#include "isobit/surface/engines/engine.hpp"
#include "isobit/surface/observing/start.hpp"

namespace isobit::surface {

/// As in a case file, in the order of Mode.
inline constexpr std::array kModeNames{"asynchronous", "block", "extended-block", "synchronous"};
inline constexpr std::array kTemplates{9, 13, 25, 49};

struct Output {
  double interval = 0;
  /// 0 for none.
  double snapshot_interval = 0;
  bool lattice = true;
  int pair_shells = 0;
  int pair_samples = 1;
};

/// A case as it was read and checked.
struct SurfaceCase {
  Model model;
  Program program;
  Dynamics dynamics;
  Start start;
  double time = 0;
  double average_from = 0;
  Output output;
  Location size_location;

  System system() const { return {model, program, dynamics}; }
};

SurfaceCase read_surface_case(const Setting& root);

/// Why a mode does not apply to a case and what to do about it, or nothing if it does.
std::string mode_obstacle(const SurfaceCase& surface, Mode mode, int template_cells);

}  // namespace isobit::surface
