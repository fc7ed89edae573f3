#include "isobit/surface/case.hpp"

#include <algorithm>

#include "isobit/surface/model/review.hpp"
#include "isobit/surface/model/seeds.hpp"
#include "isobit/surface/planning.hpp"
#include "isobit/surface/reading/output_reader.hpp"
#include "isobit/surface/solver.hpp"
#include "isobit/surface/steering.hpp"
#include "isobit/surface/twins.hpp"

namespace isobit::surface {
namespace {

// By Model::census_index.
std::vector<bool> species_at_start(const SurfaceCase& surface) {
  const Model& model = surface.model;
  const std::optional<EarlierResult>& result = surface.start.result;
  const std::optional<LatticeArray>& array = surface.start.array;
  std::vector<bool> present(model.census_size());
  for (int index = 0; index < model.census_size(); ++index) {
    const int state = index % model.species_count();
    present[index] = surface.start.coverages[index] > 0 ||
                     (result && std::ranges::count(result->states, state) > 0) ||
                     (array && std::ranges::count(array->key.states, state) > 0);
  }
  return present;
}

std::int64_t instances_at_start(const SurfaceCase& surface) {
  const Model& model = surface.model;
  const std::size_t bytes = Layout(model.lattice).bytes();
  Buffer<State> states = starting_states(model, surface.start, surface.dynamics.random, Device::cpu());
  if (states.size() == 0) states = Buffer<State>(Device::cpu(), bytes);
  const Sites sites(model.lattice, states.data());
  std::vector<Pose> poses(model.has_poses() ? bytes : 0);
  if (model.has_seeds()) sow(model, surface.dynamics.random, sites, poses);
  return count_instances(model, sites, poses);
}

Value defaults_of(const SurfaceCase& surface) {
  Value defaults;
  Value& run = defaults["run"];
  run["mode"] = surface.mode_name();
  if (surface.dynamics.has_blocks()) run["template"] = surface.dynamics.template_cells;
  if (surface.average_from) run["average_from"] = *surface.average_from;
  Value& output = defaults["output"];
  output["interval"] = setting_of(surface.output.samples);
  if (surface.output.pair_samples.step != 0)
    output["pair_interval"] = setting_of(surface.output.pair_samples);
  return defaults;
}

class SurfaceProblem : public Problem {
 public:
  explicit SurfaceProblem(const Setting& root) : root_(root), surface_(read_surface_case(root)) {}
  SurfaceProblem(Setting root, SurfaceCase surface) : root_(std::move(root)), surface_(std::move(surface)) {}

  std::unique_ptr<Problem> replica(std::int64_t more) const override {
    auto copy = std::make_unique<SurfaceProblem>(root_, surface_);
    set_seed(copy->surface_, surface_.seed + more);
    return copy;
  }

  Plan plan() const override {
    Plan plan = plan_of(surface_);
    plan.defaults = defaults_of(surface_);
    plan.warnings = surface::review(surface_.model, species_at_start(surface_));
    Value& description = plan.description;
    description["mode"] = surface_.mode_name();
    if (!surface_.engine_reason.empty()) description["rejection_free_because"] = surface_.engine_reason;
    if (surface_.dynamics.has_blocks()) description["template"] = surface_.dynamics.template_cells;
    description["lattice"] = surface_.model.lattice.kind;
    description["sites"] = surface_.model.lattice.site_count();
    if (twin_count(surface_) > 0) description["runs"] = 1 + twin_count(surface_);
    if (!surface_.makes_trials()) return plan;
    description["trials"] = trials_of(surface_);
    if (const std::string reason = serial_reason(surface_.system()); !reason.empty())
      description["one_thread_because"] = reason;
    return plan;
  }

  void review(Plan& plan) const override {
    constexpr std::int64_t kMostSitesCounted = 1'000'000;
    describe(surface_.model, plan.description);
    if (surface_.model.lattice.site_count() <= kMostSitesCounted)
      plan.description["instances_at_start"] = instances_at_start(surface_);
  }

  std::unique_ptr<Solver> start(const Device& device) const override {
    return make_steered_solver(root_, surface_, device);
  }

  std::unique_ptr<Batch> start_batch(std::span<const Problem* const> problems,
                                     const Device& device) const override {
    std::vector<const SurfaceCase*> surfaces(problems.size());
    std::ranges::transform(problems, surfaces.begin(), [](const Problem* problem) {
      return &dynamic_cast<const SurfaceProblem&>(*problem).surface_;
    });
    return make_batch(surfaces, device);
  }

 private:
  Setting root_;
  SurfaceCase surface_;
};

}  // namespace

std::unique_ptr<Problem> read_case(const Setting& root) { return std::make_unique<SurfaceProblem>(root); }

}  // namespace isobit::surface
