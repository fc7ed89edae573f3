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

}  // namespace

int varying_axes(const Model& model) {
  return static_cast<int>(
      std::ranges::count_if(std::array{0, 1, 2}, [&](int axis) { return !is_uniform(model, axis); }));
}

bool MeshChoice::may_retry() const {
  return refinements_ < 2 && task_.method.nodal && request_.is_open() && task_.method.max_iterations >= 100;
}

void MeshChoice::retry() {
  ++refinements_;
  request_.scale /= 2;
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
