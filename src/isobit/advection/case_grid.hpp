#pragma once

#include "isobit/advection/model.hpp"

namespace isobit::advection {

inline Origin origin_of(const Setting& setting) { return {setting.location(), setting.key()}; }

inline GivenFormula given_formula(const Setting& setting, const flow::Domain& domain) {
  return {setting.formula(domain.variables()), origin_of(setting)};
}

/// Reads [grid], and [boundary] into `model`.
flow::Domain read_grid(const Setting& root, Model& model);

Boundary read_masked(const Setting& masked);

}  // namespace isobit::advection
