#include "isobit/flow/velocity.hpp"

#include <algorithm>

#include "isobit/flow/file_component.hpp"
#include "isobit/flow/formula_field.hpp"

namespace isobit::flow {

bool Velocity::moves_along(int axis) const {
  if (stream_function && axis < 2) return stream_function->uses(space_variable(1 - axis));
  const auto* formula = std::get_if<Formula>(&components[axis]);
  return formula == nullptr || !formula->is_constant() || formula->evaluate() != 0;
}

double Velocity::device_bytes(double faces) const {
  double arrays = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!moves_along(axis)) continue;
    if (stream_function && axis < 2) {
      arrays += arrays_of(*stream_function) + 1;
    } else if (const auto* formula = std::get_if<Formula>(&components[axis])) {
      arrays += arrays_of(*formula);
    } else {
      arrays += std::get<FileComponent>(components[axis]).times.size() > 1 ? 2 : 1;
    }
  }
  const auto is_file = [](const auto& component) { return std::holds_alternative<FileComponent>(component); };
  return arrays * faces * sizeof(double) +
         static_cast<double>(std::ranges::count_if(components, is_file)) * level_bytes();
}

double Velocity::level_bytes() const {
  double most = 0;
  for (const auto& component : components) {
    if (const auto* file = std::get_if<FileComponent>(&component))
      most = std::max(most, static_cast<double>(volume(file->size)) * sizeof(double));
  }
  return most;
}

Velocity read_velocity(const Setting& table, const Domain& domain, double end) {
  const std::vector<std::string> names{"u", domain.radial ? "w" : "v", "w"};
  std::vector<std::string> file_keys = shared_file_keys();
  file_keys.insert(file_keys.end(), {"masked", "gaps", "start"});
  std::vector<std::string> keys(names.begin(), names.begin() + domain.dimensions);
  if (domain.dimensions > 1) keys.emplace_back("stream_function");
  keys.insert(keys.end(), file_keys.begin(), file_keys.end());
  table.allow_only(keys);

  Velocity velocity{.domain = domain, .allows_mask = table.has("masked"), .in_metres = domain.on_sphere()};
  velocity.bridges_gaps = table.get("gaps", "refuse").choice({"refuse", "interpolate"}) == 1;
  if (const auto stream = table.find("stream_function")) {
    velocity.stream_function = stream->formula(domain.variables());
    if (table.has("u") || table.has(names[1]))
      stream->fail("stands for u and " + names[1] + "; give it or them, not both");
  }
  FileTimes times(end, velocity.bridges_gaps);
  bool has_files = false;
  for (int axis = velocity.stream_function ? 2 : 0; axis < domain.dimensions; ++axis) {
    const Setting component = table[names[axis]];
    if (component.is_table()) {
      FileComponent file = read_file_component({component, table}, domain, axis, times);
      velocity.in_metres = velocity.in_metres || file.has_units;
      velocity.components[axis] = std::move(file);
      has_files = true;
    } else {
      velocity.components[axis] = component.formula(domain.variables());
    }
  }
  for (const std::string& key : file_keys) {
    if (!has_files && table.has(key)) table[key].fail("applies only to a velocity from a file; remove it");
  }
  velocity.time_units =
      times.start_date().empty() ? (velocity.in_metres ? "s" : "") : "seconds since " + times.start_date();
  return velocity;
}

}  // namespace isobit::flow
