#include "isobit/surface/steering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "isobit/io/leaves.hpp"
#include "isobit/solver/steering.hpp"
#include "isobit/surface/observing/records.hpp"
#include "isobit/surface/planning.hpp"
#include "isobit/surface/reading/output_reader.hpp"
#include "isobit/surface/solver.hpp"
#include "isobit/surface/twins.hpp"

// A change begins a new run from the present lattice, with random numbers of its own. That is exact, since
// the process has no memory: how long the next event has already been waited for does not matter.
namespace isobit::surface {
namespace {

Value lattice_framework(const Lattice& lattice) {
  Value list = std::vector<int>(lattice.size.begin(), lattice.size.end());
  for (const bool periodic : lattice.periodic) list.push_back(periodic);
  for (const Vector& vector : lattice.vectors) list.push_back(std::vector(vector.begin(), vector.end()));
  for (const UnitSite& site : lattice.sites) {
    list.push_back(lattice.site_types[site.type]);
    list.push_back(std::vector(site.position.begin(), site.position.end()));
  }
  return list;
}

Value stance_framework(const Model& model) {
  Value list = model.feet;
  for (const Stance& stance : model.stances) {
    list.push_back(std::vector<int>{stance.state, stance.foot});
    for (const Place& foot : stance.feet)
      list.push_back(std::vector{foot.cell[0], foot.cell[1], foot.cell[2], foot.site});
  }
  return list;
}

std::map<std::string, std::string> settings_but_the_end(const Setting& root, const SurfaceCase& surface) {
  std::map<std::string, std::string> settings;
  for_each_leaf(root.value(), [&](const std::string& key, const Value& leaf) {
    if (!key.starts_with("output.interval")) settings[key] = leaf_text(leaf);
  });
  for (const char* key : kEndKeys) settings.erase(key);
  settings["run.mode"] = surface.mode_name();
  settings["output.interval"] = leaf_text(setting_of(surface.output.samples));
  return settings;
}

void require_room(const SurfaceCase& surface, const Outset& outset) {
  const double left = surface.time - outset.time;
  if (left <= 0 || (surface.dynamics.mode != Mode::kAsynchronous && surface.dynamics.tick_at(left) == 0))
    throw InputError(
        fmt::format("no step is left after the time {}; give a later run.time first", outset.time));
  if (static_cast<double>(outset.events) >= surface.events)
    throw InputError(
        fmt::format("the run has reached {} events; give a larger run.events first", outset.events));
}

class SteeredSolver : public Solver, public Steering {
 public:
  SteeredSolver(const Setting& root, const SurfaceCase& surface, const Device& device)
      : root_(root), given_(surface), device_(device), solver_(make_solver(surface, device)) {}

  bool finished() const override { return solver_->finished(); }
  void advance(Recorder& recorder) override { solver_->advance(recorder); }
  double progress() const override { return solver_->progress(); }
  Value report(Recorder& recorder) override { return solver_->report(recorder); }
  Value schedule() const override { return solver_->schedule(); }
  std::vector<std::string> warnings() const override { return solver_->warnings(); }
  void keep(Archive& archive) override { solver_->keep(archive); }

  double time() const override { return run().time(); }
  double end() const override { return given_.time; }
  void pause_at(double time) override { run().pause_at(time); }
  bool is_paused() const override { return run().is_paused(); }
  Value inspect(Recorder& recorder) override { return run().inspect(recorder); }

  Value lasting(Value defaults) const override {
    defaults.erase("run");
    defaults["output"].erase("pair_interval");
    return defaults;
  }

  Value framework() const override {
    const Model& model = given_.model;
    Value framework;
    framework["the lattice"] = lattice_framework(model.lattice);
    framework["the list of species"] = model.species;
    framework["the list of gases"] = model.gases;
    framework["the list of reactions"] = reaction_names(model);
    framework["the ways that molecules on several sites can lie"] = stance_framework(model);
    framework["[start]"] = root_.section("start").value();
    framework["output.specnum"] = given_.output.specnum;
    return framework;
  }

  bool take_over(Steering& other) override {
    auto& earlier = dynamic_cast<SteeredSolver&>(other);
    if (settings_but_the_end(root_, given_) == settings_but_the_end(earlier.root_, earlier.given_) &&
        extend(earlier))
      return true;
    Outset outset = earlier.run().outset();
    const Conditions& before = earlier.given_.model.conditions;
    const Conditions& after = given_.model.conditions;
    if (after.temperature != before.temperature || after.ramp != before.ramp) outset.ramp_time = 0;
    require_room(given_, outset);
    start(case_from(outset, earlier.run().lattice()), earlier.time());
    return true;
  }

  void check(const Replacement& field) override {
    if (field.name != "lattice")
      throw InputError(fmt::format("\"{}\" cannot be replaced; a surface has lattice alone", field.name));
    decode(field);
    require_room(given_, run().outset());
  }
  void replace(const Replacement& field) override {
    start(case_from(run().outset(), {decode(field)}), time());
  }

 private:
  Run& run() const { return solver_->own_run(); }
  const SurfaceCase& running() const { return changed_ ? *changed_ : given_; }

  std::vector<State> decode(const Replacement& field) const {
    const SpeciesKey key = SpeciesKey::usual(given_.model, field.name);
    key.require_shape(given_.model.lattice, field.shape);
    return key.decode(given_.model, field.values);
  }

  void start(std::unique_ptr<SurfaceCase> surface, double time) {
    std::unique_ptr<RunSolver> solver = make_solver(*surface, device_);
    solver->own_run().require_sound();
    solver_ = std::move(solver);
    changed_ = std::move(surface);
    run().set_time(time);
    run().pause_at(time);
  }

  // Means never reach back past a change. By default they cover the second half of what follows it.
  std::unique_ptr<SurfaceCase> case_from(const Outset& outset, CarriedLattice lattice) const {
    auto surface = std::make_unique<SurfaceCase>(given_);
    surface->outset = outset;
    surface->model.placed.clear();
    surface->model.seedings.clear();
    surface->start = {.coverages = std::vector<double>(given_.model.census_size()),
                      .carried = std::make_shared<const CarriedLattice>(std::move(lattice))};
    Dynamics& dynamics = surface->dynamics;
    // Far from the seeds of replicas and of twins.
    dynamics.seed += static_cast<std::uint64_t>(outset.changes) * 0xD1B54A32D192ED03;
    dynamics.random = Random(dynamics.seed);
    if (!given_.average_from) return surface;
    const bool is_given = root_.section("run").has("average_from");
    double wait =
        is_given ? std::max(0.0, *given_.average_from - outset.time) : (given_.time - outset.time) / 2;
    if (dynamics.mode != Mode::kAsynchronous) {
      const double stages = std::round((given_.time - outset.time) / dynamics.slot_time);
      wait = std::min(std::floor(wait / dynamics.slot_time), stages - 1) * dynamics.slot_time;
    }
    average_from(outset.time + wait, *surface);
    return surface;
  }

  void average_from(double time, SurfaceCase& surface) const {
    surface.average_from = time;
    Cadence& pairs = surface.output.pair_samples;
    if (!root_.section("output").has("pair_interval") && pairs.step != 0)
      pairs.step *= (surface.time - time) / (surface.time - pairs.origin);
    pairs.origin = time;
  }

  // With another end alone, it goes on as a resumed run does, and keeps what it has averaged.
  bool extend(SteeredSolver& earlier) {
    const SurfaceCase& before = earlier.running();
    if (before.average_from.has_value() != given_.average_from.has_value()) return false;
    auto surface = before.outset.changes > 0 ? case_from(before.outset, *before.start.carried)
                                             : std::make_unique<SurfaceCase>(given_);
    if (before.average_from && *before.average_from <= earlier.time()) {
      surface->average_from = before.average_from;
      surface->output.pair_samples = before.output.pair_samples;
    } else if (surface->average_from &&
               (*surface->average_from <= earlier.time() || twin_count(given_) > 0)) {
      // The new means would have begun already. Twins are not paused, so they may be at any time.
      return false;
    }
    start(std::move(surface), earlier.time());
    std::vector<std::byte> saved;
    Archive saving = Archive::into(saved);
    earlier.keep(saving);
    Archive restoring(saved);
    try {
      keep(restoring);
    } catch (const InputError&) {
      // Its bins do not suit that end, but those of a new run will.
      return false;
    }
    return true;
  }

  const Setting& root_;
  const SurfaceCase& given_;
  Device device_;
  /// What runs in place of the given case after a change.
  std::unique_ptr<SurfaceCase> changed_;
  std::unique_ptr<RunSolver> solver_;
};

}  // namespace

std::unique_ptr<Solver> make_steered_solver(const Setting& root, const SurfaceCase& surface,
                                            const Device& device) {
  return std::make_unique<SteeredSolver>(root, surface, device);
}

}  // namespace isobit::surface
