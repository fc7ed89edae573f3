#include "isobit/surface/reading/surface_case.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/surface/observing/earlier_result.hpp"
#include "isobit/surface/reading/mechanism_reader.hpp"

namespace isobit::surface {
namespace {

constexpr double kMostSamples = 1e6;

void read_coverages(const Setting& table, const Model& model, int type, std::vector<double>& coverages) {
  double total = 0;
  for (const Setting& entry : table.entries()) {
    const State state = find_species(model, entry.name(), entry);
    if (state == kEmpty) entry.fail("sites that are given to no species are empty; leave this out");
    total += coverages[type * model.species_count() + state] = entry.non_negative();
  }
  if (total > 1 + 1e-12)
    table.fail(fmt::format("the coverages add up to {}; they are shares of the sites, 1 at most", total));
}

Start read_start(const Setting& table, Model& model) {
  table.allow_only({"coverage", "result"});
  Start start;
  if (const auto result = table.find("result")) {
    if (table.has("coverage")) result->fail("cannot stand beside `coverage`; keep one of them");
    start.result = find_earlier_result(result->path(), result->location(), model.lattice);
    for (const std::string& name : start.result->species) {
      start.result->states.push_back(start.result->states.empty() ? kEmpty
                                                                  : add_species(model, name, *result));
    }
  }
  start.coverages.resize(model.census_size());
  const Setting coverage = table.section("coverage");
  const std::vector<std::string>& types = model.lattice.site_types;
  const bool by_type = std::ranges::any_of(coverage.entries(), &Setting::is_table);
  if (by_type) coverage.allow_only(types);
  for (int type = 0; type < std::ssize(types); ++type) {
    read_coverages(by_type ? coverage.section(types[type]) : coverage, model, type, start.coverages);
  }
  return start;
}

Output read_output(const Setting& table, double time) {
  constexpr int kMostPairShells = 100;
  table.allow_only({"interval", "snapshot_interval", "lattice", "pair_shells", "pair_samples"});
  const auto interval = [&](const Setting& setting) {
    if (time / setting.positive() > kMostSamples)
      setting.fail("gives more than a million samples; use a longer one");
    return setting.positive();
  };
  Output output{.interval = interval(table.get("interval", time / 100))};
  if (table.has("snapshot_interval")) output.snapshot_interval = interval(table["snapshot_interval"]);
  output.lattice = table.get("lattice", true).boolean();
  output.pair_shells = static_cast<int>(table.get("pair_shells", 0).integer(0, kMostPairShells));
  output.pair_samples = static_cast<int>(table.get("pair_samples", 1).integer(1, kMostSamples));
  return output;
}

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

void read_dynamics(const Setting& root, SurfaceCase& surface) {
  const Setting run = root["run"];
  const Setting name = run.get("mode", "exact");
  if (name.is_word("rejection-free"))
    name.fail(R"(this version has no rejection-free engine; use "exact", which gives the same physics)");
  std::vector<std::string> names(kModeNames.begin(), kModeNames.end());
  names.emplace_back("exact");
  const auto mode = static_cast<Mode>(name.choice(names) % kModeNames.size());
  const int template_cells = read_template(run, surface.program);
  std::uint64_t seed = run.get("seed", 1).integer(0);
  // A run must not meet again the trials that made its start.
  if (surface.start.result) seed ^= surface.start.result->stamp;
  surface.dynamics = dynamics_of(surface.model.lattice, surface.program, mode, template_cells, seed);

  const std::string obstacle = mode_obstacle(surface, mode, template_cells);
  if (obstacle.empty()) return;
  if (obstacle == tiling_obstacle(surface.model.lattice, template_cells))
    root["lattice"]["size"].fail(obstacle);
  (surface.dynamics.has_blocks() && run.has("template") ? run["template"] : name).fail(obstacle);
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

SurfaceCase read_surface_case(const Setting& root) {
  root.allow_only({"lattice", "species", "reaction", "interaction", "conditions", "start", "run", "output"});
  SurfaceCase surface{.model = read_model(root), .size_location = root["lattice"]["size"].location()};
  surface.start = read_start(root.section("start"), surface.model);
  surface.program = compile(surface.model);

  const Setting run = root["run"];
  run.allow_only({"time", "average_from", "seed", "mode", "template"});
  read_dynamics(root, surface);
  surface.time = run["time"].positive();
  const double slots = surface.time / surface.dynamics.slot_time;
  if (!(slots < kMostSlots)) {
    run["time"].fail(fmt::format(
        "at these rates it takes {:.3g} trials on each cell, and the limit is {:.3g}; use a shorter "
        "time, or slow the fastest steps",
        surface.time * surface.program.trial_rate, kMostSlots / surface.dynamics.slots_per_sweep()));
  }
  const Setting average_from = run.get("average_from", surface.time / 2);
  surface.average_from = average_from.non_negative();
  if (surface.average_from >= surface.time) {
    average_from.fail(fmt::format(
        "must be before run.time, which is {}; lower it, or leave it out for the second half", surface.time));
  }
  if (surface.dynamics.tick_at(surface.time) == 0)
    run["time"].fail("is too short for one step of this mode; use a longer time");
  surface.output = read_output(root.section("output"), surface.time);

  constexpr double kMostSerialSites = 1e9;
  if (const std::string reason = serial_reason(surface.system());
      !reason.empty() && whole_lattice_sites(surface.system()) > kMostSerialSites) {
    root["lattice"]["size"].fail("the limit for this mechanism is 1e9 sites, because " + reason +
                                 "; use a smaller lattice");
  }
  return surface;
}

}  // namespace isobit::surface
