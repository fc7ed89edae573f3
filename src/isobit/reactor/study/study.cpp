#include "isobit/reactor/study/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "isobit/reactor/drift/fuel_flow.hpp"
#include "isobit/reactor/study/report.hpp"
#include "isobit/reactor/study/sizing.hpp"

namespace isobit::reactor {
namespace {

[[noreturn]] void fail_search(const Search& search, const RootFinder& finder) {
  const auto [least, most] = std::ranges::minmax(finder.points(), {}, &RootFinder::Point::value);
  throw InputError(
      search.location,
      fmt::format("the search has no root: with {} from {} to {}, k_eff went from {:.5f} (at {:.6g}) to "
                  "{:.5f} (at {:.6g}) and never reached {}; widen search.range or change the core",
                  search.parameter, search.lowest, search.highest, least.value + search.k_eff, least.x,
                  most.value + search.k_eff, most.x, search.k_eff));
}

std::vector<WorthPoint> worth_points(const Task& task) {
  std::vector<WorthPoint> points;
  const int banks = static_cast<int>(task.model.banks.size());
  for (int bank = 0; bank < banks + (banks > 1 ? 1 : 0); ++bank) {
    for (int point = 0; point < task.worth_points; ++point) {
      points.push_back({bank < banks ? bank : kNone, point / (task.worth_points - 1.0)});
    }
  }
  return points;
}

}  // namespace

Study::Study(const Task& task, const Device& device) : task_(task), device_(device), meshes_(task) {
  solve_state(task.search ? task.search->start : 0);
}

void Study::solve(Model model, Division division, const Method& method, bool has_source, const Flux& start,
                  Then then) {
  require_indexable(model, division);
  // Finite differences ignore discontinuity factors, so a nodal solve that they are compared with must too.
  if (!task_.method.nodal) {
    for (Material& material : model.materials) std::ranges::fill(material.discontinuity, 1);
    for (Material& material : model.rodded) std::ranges::fill(material.discontinuity, 1);
  }
  auto mesh = std::make_shared<const Mesh>(std::move(model), std::move(division));
  job_ = std::make_unique<FluxJob>(device_, std::move(mesh), method, has_source, start);
  then_ = std::move(then);
  otherwise_ = nullptr;
}

void Study::advance(Recorder& /*recorder*/) {
  try {
    if (!job_->step()) return;
  } catch (const NotConverged&) {
    if (!otherwise_ && !meshes_.may_retry()) throw;
    job_.reset();
    if (otherwise_) return std::exchange(otherwise_, nullptr)();
    meshes_.retry();
    return solve_state(task_.search ? task_.search->start : 0);
  }
  Flux flux = job_->take_result();
  sweeps_ += job_->sweeps();
  job_.reset();
  ++findings_.solves;
  findings_.iterations += flux.iterations;
  std::exchange(then_, nullptr)(std::move(flux));
}

void Study::solve_state(double parameter) {
  if (task_.search) {
    return try_parameter(parameter,
                         std::make_shared<RootFinder>(task_.search->lowest, task_.search->highest));
  }
  if (!any_material(task_.model, &Material::fissions)) return solve_source(task_.model);
  solve(task_.model, meshes_.division_of(task_.model), task_.method, false, std::exchange(findings_.mode, {}),
        [this](Flux flux) {
          findings_.mode = std::move(flux);
          solve_source(task_.model);
        });
}

void Study::try_parameter(double parameter, const std::shared_ptr<RootFinder>& finder) {
  if (!task_.search) return;
  const Search& search = *task_.search;
  const Model model = search.model(parameter);
  solve(model, meshes_.division_of(model), task_.method, false, std::exchange(findings_.mode, {}),
        [=, this, &search](Flux flux) {
          const double miss = 1 / flux.lambda - search.k_eff;
          findings_.mode = std::move(flux);
          const std::optional<double> next = finder->next({parameter, miss});
          const bool found = std::fabs(miss) <= task_.method.tolerance;
          if (!found && next) return try_parameter(*next, finder);
          if (!found && !finder->has_bracket()) fail_search(search, *finder);
          // A mesh that gains a cell moves k_eff by a few pcm, and the root may lie in that step.
          if (std::fabs(miss) > std::max(1e-4, task_.method.tolerance)) {
            throw InputError(search.location,
                             fmt::format("the search has no root: k_eff jumps over {} where {} is {:.7g}",
                                         search.k_eff, search.parameter, parameter));
          }
          findings_.search = finder->points();
          solve_source(findings_.mode.mesh->model());
        });
}

void Study::solve_at_rest(const Flux& flowing, const Method& method, Then then) {
  if (!flowing.mesh || !flowing.mesh->model().flow) return then({});
  Model model = flowing.mesh->model();
  model.flow = nullptr;
  solve(std::move(model), flowing.mesh->division(), method, false, flowing, std::move(then));
}

void Study::solve_source(const Model& model) {
  const auto go_on = [this] {
    findings_.rest = {};
    solve_at_rest(findings_.mode, task_.method, [this](Flux flux) {
      findings_.rest = std::move(flux);
      estimate_error();
    });
  };
  if (!task_.source) return go_on();
  if (findings_.mode.mesh && findings_.mode.lambda <= 1 + task_.method.tolerance) {
    throw InputError(*task_.source,
                     fmt::format("the core is critical or supercritical (k_eff = {:.5f}), so a fixed "
                                 "source has no steady flux; lower its reactivity or remove the source",
                                 1 / findings_.mode.lambda));
  }
  solve(model, meshes_.division_of(model), task_.method, true, std::exchange(findings_.driven, {}),
        [=, this](Flux flux) {
          findings_.driven = std::move(flux);
          go_on();
        });
}

Figures Study::figures_of(const Flux& flux, const Tally& sums) const {
  if (!task_.source) return {1 / flux.lambda, sums.relative_power()};
  Figures figures;
  for (const Totals& region : sums.map) {
    figures.map.push_back(region.volume > 0 ? region.flux / region.volume / flux.source_scale : 0);
  }
  return figures;
}

void Study::estimate_error() {
  const Flux& flux = findings_.shown();
  findings_.tally = tally(device_, flux);
  findings_.error.reset();
  if (!task_.estimate_error) return solve_adjoint();
  const Model& model = flux.mesh->model();
  const std::vector<Comparison> list = comparisons(model, flux.mesh->division(), task_.method.nodal);
  if (!list.empty() || varying_axes(model) == 0) findings_.error.emplace();
  Figures figures = figures_of(flux, findings_.tally);
  if (!task_.source) figures.drift = findings_.at_rest().lambda - flux.lambda;
  compare({list.begin(), list.end()}, figures);
}

void Study::compare(std::deque<Comparison> rest, const Figures& before) {
  if (rest.empty()) return conclude_mesh(meshes_.refine_for(findings_));
  const Comparison comparison = rest.front();
  rest.pop_front();
  const Flux& shown = findings_.shown();
  Model model = shown.mesh->model();
  const Method method{
      .nodal = comparison.nodal, .tolerance = model.flow ? 3e-6 : 1e-4, .max_iterations = 150};
  if (model.flow) {
    // Coarser cells may need a larger correction of a flow that has already passed.
    auto lenient = std::make_shared<FuelFlow>(*model.flow);
    lenient->max_correction = 2;
    model.flow = std::move(lenient);
  }
  const auto go_on = [=, this](const Figures& figures) {
    if (findings_.error) findings_.error->add(before, figures, comparison);
    compare(rest, figures);
  };
  const Flux nothing;
  solve(std::move(model), comparison.division, method, task_.source.has_value(),
        method.nodal == task_.method.nodal ? shown : nothing, [=, this](const Flux& flux) {
          const Figures figures = figures_of(flux, tally(device_, flux));
          if (task_.source || !flux.mesh->model().flow) return go_on(figures);
          solve_at_rest(flux, method, [=, lambda = flux.lambda](const Flux& still) {
            go_on({figures.k_eff, figures.map, still.lambda - lambda});
          });
          otherwise_ = [this] { go_without_estimate(); };
        });
  otherwise_ = [this] { go_without_estimate(); };
}

// A mesh that the user did not ask for must not fail the run. Without an estimate, an open mesh is refined.
void Study::go_without_estimate() {
  findings_.error.reset();
  conclude_mesh(meshes_.refine_blindly(findings_));
}

void Study::conclude_mesh(bool is_refined) {
  if (!is_refined) return solve_adjoint();
  solve_state(findings_.search.empty() ? 0 : findings_.search.back().x);
}

void Study::solve_adjoint() {
  const auto go_on = [this] {
    findings_.worths = worth_points(task_);
    solve_worth(0, findings_.mode);
  };
  if (!task_.needs_adjoint()) return go_on();
  const Mesh& mesh = *findings_.mode.mesh;
  solve(adjoint_of(mesh.model()), mesh.division(), task_.method, false, {}, [=, this](Flux flux) {
    findings_.adjoint = std::move(flux);
    go_on();
  });
}

void Study::solve_worth(std::size_t index, const Flux& start) {
  if (index == findings_.worths.size()) return;
  const WorthPoint& point = findings_.worths[index];
  Model model = findings_.mode.mesh->model();
  for (int number = 0; number < std::ssize(model.banks); ++number) {
    Bank& bank = model.banks[number];
    if (point.bank == number || point.bank == kNone) bank.position = bank.position_at(point.insertion);
  }
  solve(model, meshes_.division_of(model), task_.method, false, start, [=, this](const Flux& flux) {
    findings_.worths[index].k_eff = 1 / flux.lambda;
    solve_worth(index + 1, flux);
  });
}

double Study::progress() const {
  if (!job_) return 1;
  const double searches = task_.search ? 4 : 0;
  const double expected = 1.3 + searches + (task_.source ? 1 : 0) + (task_.needs_adjoint() ? 1 : 0) +
                          (task_.model.flow ? 1 : 0) +
                          static_cast<double>(task_.worth_points * (task_.model.banks.size() + 1));
  const double done = findings_.solves + job_->progress();
  return done / std::max(expected, findings_.solves + 1.05);
}

Value Study::report(Recorder& recorder) { return reactor::report(task_, findings_, recorder); }

std::vector<std::string> Study::warnings() const {
  // Less is what interpolating any flow to the faces leaves.
  constexpr double kWorthTelling = 1e-3;
  const double correction = findings_.shown().flow.correction;
  std::vector<std::string> warnings = meshes_.warnings();
  if (const double faint = findings_.shown().unsettled_below; faint > 0) {
    warnings.push_back(
        fmt::format("the nodal flux may not have converged where it is below about {:g} of its mean; "
                    "finite differences solve for those values too",
                    faint));
  }
  if (correction >= kWorthTelling) {
    warnings.push_back(
        fmt::format("the flow was changed by {:.2g} % so that it keeps its volume and stays within the walls",
                    100 * correction));
  }
  return warnings;
}

Value Study::schedule() const {
  Value figures;
  figures["sweeps"] = sweeps_;
  return figures;
}

}  // namespace isobit::reactor
