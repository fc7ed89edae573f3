#pragma once

#include <string>

#include "isobit/io/setting.hpp"
#include "isobit/solver/solver.hpp"

namespace isobit {

struct Seconds {
  double setup = 0;
  double solve = 0;
  double total = 0;
};

/// The case with the choices that its solver made, as result.h5 holds it.
Value resolved_case(const Setting& root, const Plan& plan);

void describe_device(const Device& device, Value& table);

/// All of summary.json but its list of files. `plan` holds the warnings.
Value summarise(const Setting& root, const Plan& plan, const Value& schedule, const Device& device,
                const Value& report, const std::string& fingerprint, const Seconds& seconds);

}  // namespace isobit
