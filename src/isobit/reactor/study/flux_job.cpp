#include "isobit/reactor/study/flux_job.hpp"

#include <algorithm>
#include <functional>

#include "isobit/reactor/mesh/islands.hpp"

namespace isobit::reactor {
namespace {

// The fundamental mode lives on the island with the highest k_eff. An iteration over all would have to empty
// the others, and can settle on the wrong one. A source's flux lives on all islands that have a source.
std::vector<std::vector<int>> parts_to_solve(const Mesh& mesh, bool has_source) {
  const Model& model = mesh.model();
  // Flowing fuel joins islands through its loop.
  if (model.flow || std::ranges::count(model.geometry.materials, kNone) == 0) return {};
  std::vector<std::vector<int>> islands = find_islands(mesh);
  if (islands.size() == 1) return {};
  std::vector<bool> is_alive(model.geometry.materials.size());
  for (int layer = 0; layer < mesh.layers().size(); ++layer) {
    for (int cell = 0; cell < mesh.plane().size(); ++cell) {
      const int number = mesh.material(cell, layer);
      if (number != kNone &&
          (has_source ? mesh.materials()[number].emits() : mesh.materials()[number].fissions()))
        is_alive[mesh.region(cell, layer)] = true;
    }
  }
  std::erase_if(islands, [&](const std::vector<int>& island) {
    return std::ranges::none_of(island, [&](int region) { return is_alive[region]; });
  });
  for (; has_source && islands.size() > 1; islands.pop_back())
    islands.front().insert(islands.front().end(), islands.back().begin(), islands.back().end());
  return islands;
}

// Any mix of islands with the same k_eff is a solution. This one has the same mean flux in the fuel of each.
void add_island(const Flux& island, Flux& sum) {
  for (const auto member : {&Flux::values, &Flux::leakages}) {
    Field<double>& field = sum.*member;
    if (field.layer_size() == 0) continue;
    std::vector<double> values = field.to_vector();
    std::ranges::transform(values, (island.*member).to_vector(), values.begin(), std::plus());
    field.upload(values);
    field.exchange_halos(sum.mesh->is_periodic());
  }
  sum.nodal_escape += island.nodal_escape;
}

}  // namespace

FluxJob::FluxJob(const Device& device, std::shared_ptr<const Mesh> mesh, const Method& method,
                 bool has_source, const Flux& start)
    : device_(device),
      mesh_(std::move(mesh)),
      method_(method),
      has_source_(has_source),
      parts_(parts_to_solve(*mesh_, has_source)) {
  // Every solve of a run must find the same islands to be alike, even one that need only be rough.
  if (parts_.size() > 1) method_.tolerance = std::min(method_.tolerance, 1e-6);
  // Triangles of another size have other sides, so their currents are no guide.
  const bool warm = start.mesh && parts_.empty() &&
                    !(method.nodal && start.mesh->division().cuts != mesh_->division().cuts);
  begin(warm ? &start : nullptr, method.sor);
}

void FluxJob::begin(const Flux* start, bool sor) {
  solver_.reset();
  // The nodal iteration is not linear, and a poor start can trap it.
  constexpr int kPatience = 80;
  Method method = method_;
  method.sor = sor;
  may_start_afresh_ = start != nullptr && method.nodal && !method.sor;
  if (may_start_afresh_) method.max_iterations = std::min(method.max_iterations, kPatience);
  std::shared_ptr<Mesh> part;
  if (!parts_.empty()) {
    part = std::make_shared<Mesh>(*mesh_);
    part->keep_only(parts_[done_]);
  }
  solver_ = std::make_unique<FluxSolver>(device_, part ? part : mesh_, method, has_source_, start);
}

bool FluxJob::step() {
  try {
    solver_->step();
  } catch (const NotConverged&) {
    if (failure_) std::rethrow_exception(failure_);
    // Coarse levels mislead where a few cells are nearly critical by themselves. SOR has none.
    if (method_.sor) throw;
    const bool tries_sor = !may_start_afresh_;
    if (tries_sor) failure_ = std::current_exception();
    begin(nullptr, tries_sor);
  }
  if (!solver_->converged()) return false;
  sweeps_ += solver_->sweeps();
  Flux flux = solver_->take_result();
  iterations_ += flux.iterations;
  const double lead = done_ == 0 ? 1 : best_.lambda / flux.lambda - 1;
  if (lead > 3 * method_.tolerance) {
    best_ = std::move(flux);
  } else if (lead >= -3 * method_.tolerance) {
    add_island(flux, best_);
  }
  if (++done_ >= parts_.size()) return true;
  failure_ = nullptr;
  begin(nullptr, method_.sor);
  return false;
}

double FluxJob::progress() const {
  return (static_cast<double>(done_) + solver_->progress()) /
         std::max(1.0, static_cast<double>(parts_.size()));
}

Flux FluxJob::take_result() {
  best_.mesh = mesh_;
  best_.iterations = iterations_;
  return std::move(best_);
}

}  // namespace isobit::reactor
