#include "isobit/reactor/study/mesh_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/reactor/study/sizing.hpp"

namespace isobit::reactor {
namespace {

[[noreturn]] void fail_accuracy(const Task& task, const Findings& findings) {
  const Mesh& mesh = *findings.shown().mesh;
  const Value last = describe(mesh.model(), mesh.division(), task.method);
  const std::string errors = findings.error
                                 ? fmt::format("errors of about {:.0f} pcm and {:.2f} %",
                                               1e5 * findings.error->k_eff, 100 * findings.error->map)
                                 : "an unknown error";
  throw RunError(
      fmt::format("no mesh within 4 GB meets the default accuracy: cells {:.3g} cm wide leave {}. Set "
                  "geometry.mesh yourself, and read the summary's error_estimate",
                  last.at("mesh").items()[0].number(), errors));
}

Division with_half_widths(const Model& model, Division division) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!is_uniform(model, axis)) division = doubled(std::move(division), axis);
  }
  return division;
}

}  // namespace

Division MeshChoice::division_of(const Model& model) const {
  Division division = divide(model, request_, task_.method.nodal);
  for (int count = 0; count < halvings_; ++count) division = with_half_widths(model, std::move(division));
  return division;
}

bool MeshChoice::may_retry() const {
  constexpr int kMostHalvings = 3;
  if (!task_.method.nodal || task_.method.max_iterations < 100 || halvings_ == kMostHalvings) return false;
  const Model& model = task_.model;
  const Division finer = with_half_widths(model, division_of(model));
  // A run that fails on all of them must not take much longer than its user expects.
  const bool is_cheap = count_cells(model, finer) * model.groups <= 5e5;
  return varying_axes(model) > 0 && (is_cheap || request_.is_open()) &&
         is_choosable(model, finer, task_.method);
}

void MeshChoice::retry() {
  ++halvings_;
  coarser_cells_ = 0;
}

std::vector<std::string> MeshChoice::warnings() const {
  if (halvings_ == 0 || request_.is_open()) return {};
  return {fmt::format(
      "the nodal method did not converge on the given mesh, so each cell was cut in {} along each axis",
      1 << halvings_)};
}

bool MeshChoice::refine_for(Findings& findings) {
  const Mesh& mesh = *findings.shown().mesh;
  const double cells = count_cells(mesh.model(), mesh.division());
  if (findings.error && coarser_cells_ > 0) {
    const double narrowing = isobit::pow(cells / coarser_cells_, 1.0 / varying_axes(mesh.model()));
    findings.error->observe_order(coarser_error_, narrowing, task_.method.nodal);
  }
  coarser_cells_ = cells;
  coarser_error_ = findings.error.value_or(ErrorEstimate{});
  if (!findings.error) return false;
  return refine(findings.error->refinement(task_.method.nodal, task_.model.timeline != nullptr), findings);
}

bool MeshChoice::refine(double factor, const Findings& findings) {
  if (factor == 1 || !request_.is_open()) return false;
  const Model& model = findings.shown().mesh->model();
  // Whole numbers of cells can swallow a small step.
  const double cells = count_cells(model, division_of(model));
  request_.scale *= factor;
  while (count_cells(model, division_of(model)) == cells) request_.scale *= 0.9;
  constexpr int kMostRefinements = 8;
  if (++refinements_ > kMostRefinements || !is_choosable(model, division_of(model), task_.method))
    fail_accuracy(task_, findings);
  return true;
}

}  // namespace isobit::reactor
