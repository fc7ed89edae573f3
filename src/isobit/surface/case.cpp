#include "isobit/surface/case.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/surface/solver.hpp"

namespace isobit::surface {
namespace {

// A reaction that needs a species which nothing brings about is most likely misspelt.
void warn_of_absent_species(const SurfaceCase& surface, std::vector<std::string>& warnings) {
  const Model& model = surface.model;
  std::vector<bool> present(model.species.size());
  present[kEmpty] = true;
  for (int index = 0; index < model.census_size(); ++index) {
    if (surface.start.coverages[index] > 0) present[index % model.species_count()] = true;
  }
  for (const State state : surface.start.result ? surface.start.result->states : std::vector<State>{})
    present[state] = true;
  for (const Reaction& reaction : model.reactions) {
    for (const Term& term : reaction.placements[0].terms)
      present[term.after] = present[term.after] || term.changes();
  }
  for (const Reaction& reaction : model.reactions) {
    const std::vector<Term>& terms = reaction.placements[0].terms;
    const auto absent = std::ranges::find_if(terms, [&](const Term& term) { return !present[term.before]; });
    if (absent == terms.end()) continue;
    warnings.push_back(
        fmt::format("reaction \"{}\" can never happen: nothing makes {}*, and the start has none",
                    reaction.name, model.species[absent->before]));
  }
}

class SurfaceProblem : public Problem {
 public:
  explicit SurfaceProblem(SurfaceCase surface) : surface_(std::move(surface)) {}

  Plan plan() const override {
    Plan plan = plan_of(surface_, surface_.dynamics);
    const Model& model = surface_.model;
    const Dynamics& dynamics = surface_.dynamics;
    Value& description = plan.description;
    description["mode"] = kModeNames[static_cast<int>(dynamics.mode)];
    if (dynamics.has_blocks())
      description["template"] = plan.defaults["run"]["template"] = dynamics.template_cells;
    description["lattice"] = model.lattice.kind;
    description["sites"] = model.lattice.site_count();
    description["species"] = std::vector(model.species.begin() + 1, model.species.end());
    for (const Reaction& reaction : model.reactions)
      description["placements_per_cell"][reaction.name] = reaction.placements.size();
    description["trials"] = trials_of(surface_);
    plan.defaults["run"]["mode"] = kModeNames[static_cast<int>(dynamics.mode)];
    plan.defaults["run"]["average_from"] = surface_.average_from;
    plan.defaults["output"]["interval"] = surface_.output.interval;
    warn_of_absent_species(surface_, plan.warnings);
    if (const std::string reason = serial_reason(surface_.system()); !reason.empty())
      description["one_thread_because"] = reason;
    return plan;
  }

  std::unique_ptr<Solver> start(const Device& device) const override { return make_solver(surface_, device); }

 private:
  SurfaceCase surface_;
};

}  // namespace

std::unique_ptr<Problem> read_case(const Setting& root) {
  return std::make_unique<SurfaceProblem>(read_surface_case(root));
}

}  // namespace isobit::surface
