#pragma once

#include <span>

#include "isobit/io/recorder.hpp"
#include "isobit/surface/observing/bins.hpp"

namespace isobit::surface {

/// A spectrum has between this many bins and twice as many.
inline constexpr int kFewestSpectrumBins = 256;

/// Records each gas's rate against temperature under a ramp, and adds its highest peak to the summary. After
/// the last edge of a run that has `halted`, rates are known to be 0. The first edge is `ramp_time` into the
/// ramp.
void report_spectra(const Model& model, double ramp_time, std::span<const Mark> edges, bool halted,
                    Recorder& recorder, Value& summary);

}  // namespace isobit::surface
