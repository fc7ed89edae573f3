#include "isobit/surface/reading/engine_choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/surface/events/costs.hpp"
#include "isobit/surface/events/rejection_free.hpp"

namespace isobit::surface {
namespace {

int read_template(const Setting& run, const Program& program) {
  const auto smallest =
      std::ranges::find_if(kTemplates, [&](int cells) { return template_covers(cells, program); });
  const Setting setting = run.get("template", smallest == kTemplates.end() ? kTemplates.back() : *smallest);
  if (std::ranges::count(kTemplates, setting.integer()) == 0) setting.fail("must be 9, 13, 25 or 49");
  return static_cast<int>(setting.integer());
}

std::string tiling_obstacle(const Lattice& lattice, int template_cells) {
  const int period = template_period(template_cells);
  for (int axis = 0; axis < 2; ++axis) {
    const int side = lattice.size[axis];
    if (!lattice.periodic[axis] || side % period == 0) continue;
    return fmt::format(
        "template {} does not tile the lattice: each periodic side must be a multiple of {}, and {} is "
        "not; use {} in lattice.size, or another run.template",
        template_cells, period, side, pieces(side, period) * period);
  }
  return "";
}

bool takes_too_many_slots(const SurfaceCase& surface) {
  return !(surface.time / surface.dynamics.slot_time < kMostSlots);
}

// Why the rejection-free engine is the better of two that can run a case, or nothing.
std::string reason_against_trials(const SurfaceCase& surface) {
  if (std::string reason = serial_reason(surface.system()); !reason.empty()) return reason;
  if (takes_too_many_slots(surface) || events::beats_trials(surface.model, surface.program.trial_rate))
    return "most trials would be wasted";
  return surface.dynamics.tick_at(surface.time) == 0 ? "the run is too short for a trial" : "";
}

void require_trials_fit(const Setting& root, const Setting& name, int template_cells,
                        const SurfaceCase& surface) {
  const Setting run = root.section("run");
  const Dynamics& dynamics = surface.dynamics;
  if (const std::string obstacle = mode_obstacle(surface, dynamics.mode, template_cells); !obstacle.empty()) {
    if (obstacle == tiling_obstacle(surface.model.lattice, template_cells))
      root["lattice"]["size"].fail(obstacle);
    (dynamics.has_blocks() && run.has("template") ? run["template"] : name).fail(obstacle);
  }
  if (takes_too_many_slots(surface)) {
    run["time"].fail(fmt::format(
        "at these rates it takes {:.3g} trials on each cell, and the limit is {:.3g}; use a shorter "
        "time, or the exact mode",
        surface.time * surface.program.trial_rate, kMostSlots / dynamics.slots_per_sweep()));
  }
  if (dynamics.tick_at(surface.time) == 0)
    run["time"].fail("is too short for one step of this mode; use a longer time");
  constexpr double kMostSerialSites = 1e9;
  if (const std::string reason = serial_reason(surface.system());
      !reason.empty() && whole_lattice_sites(surface.system()) > kMostSerialSites) {
    root["lattice"]["size"].fail("the limit for this mechanism is 1e9 sites, because " + reason +
                                 "; use a smaller lattice");
  }
}

}  // namespace

std::string mode_obstacle(const SurfaceCase& surface, Mode mode, int template_cells) {
  const Program& program = surface.program;
  if (mode == Mode::kAsynchronous) return "";
  if (mode == Mode::kSynchronous) {
    const bool own_cell =
        program.writes.low == Cell{} && program.writes.high == Cell{} && program.instants.empty();
    return own_cell ? ""
                    : "the synchronous mode needs steps that change only their own cell, none of them "
                      "instant; use another run.mode";
  }
  if (surface.model.lattice.axes != 2)
    return "the block modes need a lattice with two axes; use the exact mode";
  if (!program.serial_reason.empty()) return program.serial_reason + "; use the exact mode";
  if (!template_covers(template_cells, program)) {
    return fmt::format(
        "template {} does not cover all that a step touches; use {}", template_cells,
        template_covers(kTemplates.back(), program) ? "a larger run.template" : "the exact mode");
  }
  return tiling_obstacle(surface.model.lattice, template_cells);
}

void choose_engine(const Setting& root, const std::string& counts_events, bool for_trials,
                   SurfaceCase& surface) {
  const Setting run = root.section("run");
  const Setting name = run.get("mode", "exact");
  std::vector<std::string> names(kModeNames.begin(), kModeNames.end());
  names.insert(names.end(), {"exact", "rejection-free"});
  const std::size_t choice = name.choice(names);
  const Mode mode = choice < kModeNames.size() ? static_cast<Mode>(choice) : Mode::kAsynchronous;
  const bool must_try = for_trials || choice < kModeNames.size();
  set_seed(surface, run.get("seed", 1).integer(0));
  const std::uint64_t seed = surface.dynamics.seed;

  if (must_try || name.is_word("exact")) {
    std::string reason = counts_events.empty() ? trial_obstacle(surface.model) : counts_events;
    if (must_try && !reason.empty()) {
      name.fail("only the rejection-free engine can run this case, because " + reason +
                (for_trials ? "" : "; use the exact mode"));
    }
    if (reason.empty()) {
      surface.program = compile(surface.model);
      const int template_cells = read_template(run, surface.program);
      surface.dynamics = dynamics_of(surface.model.lattice, surface.program, mode, template_cells, seed);
      if (!must_try) reason = reason_against_trials(surface);
      if (reason.empty()) return require_trials_fit(root, name, template_cells, surface);
    }
    surface.engine_reason = reason;
  }
  surface.program = {};
  surface.dynamics = {.seed = seed, .random = Random(seed)};
  surface.mechanism = compile_events(surface.model);
}

}  // namespace isobit::surface
