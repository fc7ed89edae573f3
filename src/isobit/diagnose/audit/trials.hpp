#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "isobit/arithmetic/elementary.hpp"

// The computations of the audit, as each device runs them.
namespace isobit::diagnose {

inline constexpr std::array kAuditedFunctions{"exp", "log", "sin", "cos", "pow", "tanh", "atan"};
inline constexpr double kHardAngle = 5992555;

struct Inputs {
  double a, b, c;
};

/// The results for one set of inputs.
struct Outputs {
  double system[kAuditedFunctions.size()];
  double ours[kAuditedFunctions.size()];
  double as_written;  ///< a * b + c, as the compiler sees fit
  double fused;
};

ISOBIT_INLINE Outputs outputs_for(const Inputs& in) {
  const double a = in.a;
  const double size = ::fabs(a);
  return {{::exp(a), ::log(size), ::sin(a), ::cos(a), ::pow(size, in.b), ::tanh(a), ::atan(a)},
          {isobit::exp(a), isobit::log(size), isobit::sin(a), isobit::cos(a), isobit::pow(size, in.b),
           isobit::tanh(a), isobit::atan(a)},
          a * in.b + in.c,
          ::fma(a, in.b, in.c)};
}

struct GpuTrials {
  std::vector<Outputs> outputs;
  std::array<double, 2> atomic_sums;
  double exact_sum;
  bool passes_self_check;
};

/// Defined in CUDA builds only. The GPU must have been started.
GpuTrials run_gpu_trials(const std::vector<Inputs>& inputs, const std::vector<double>& terms);

}  // namespace isobit::diagnose
