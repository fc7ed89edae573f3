#pragma once

#include <cstdint>

#include "isobit/surface/tiles/drawn_trials.hpp"

namespace isobit::surface {

/// A site of a tile for one thread: its state, under a byte for the thread's own use.
using StampedSite = std::uint16_t;

/// After its last site, a tile has two that are never written, and one more so that pairs can be read.
inline constexpr int kBedOfDropped = 0;
inline constexpr int kBedOfAwake = 1;
inline constexpr int kSpareSites = 3;

/// Looks at each trial of a batch with vector instructions of up to `most_lanes`. Its word `b` becomes its
/// process, and `a` its bed: a site that keeps it from fitting, or else one of those two.
void find_beds(const TileWork& work, const StampedSite* sites, const DrawnTrials& batch, int most_lanes = 16);

}  // namespace isobit::surface
