#include "isobit/diagnose/explain/noise.hpp"

#include <algorithm>
#include <cmath>

namespace isobit::diagnose {
namespace {

std::string other_differences(const ArrayComparison& array) {
  if (!array.mismatch.empty()) return array.mismatch;
  if (array.tally.nan_against_number + array.tally.infinite > 0) return "one side has a NaN or an infinity";
  return array.tally.texts > 0 ? "the text differs" : "";
}

}  // namespace

double NoiseMeasure::ratio() const {
  if (!mismatch.empty()) return INFINITY;
  return difference == 0 ? 0 : difference / noise;
}

RoundingNoise::RoundingNoise(Laboratory& laboratory, Changes changes)
    : obstacle_("both sides are built by nvcc, and a GPU has no rounding mode to change") {
  // isobit's functions are accurate only when rounding to nearest.
  changes.reset(kOurFunctions);
  bool measured = false;
  for (const int side : {0, 1}) {
    if (laboratory.command(side).uses_nvcc()) continue;
    // What varies from run to run, such as a time, would pass for noise.
    const Run& nearest = laboratory.run(side, changes);
    const Run& again = laboratory.run(side, changes, 1);
    obstacle_ = "no side that is built for the CPU repeats its own output";
    if (!nearest.failure.empty() || !again.failure.empty() ||
        !laboratory.compare_runs(nearest, again).equal())
      continue;
    for (const char* mode : {"FE_UPWARD", "FE_DOWNWARD", "FE_TOWARDZERO"}) {
      const Run& other = laboratory.run_rounding(side, changes, mode);
      obstacle_ = "under other rounding modes the command " + other.failure;
      if (!other.failure.empty()) continue;
      measured = true;
      for (const ArrayComparison& array : laboratory.compare_runs(nearest, other).arrays) {
        Spread& spread = by_array_[array.name];
        spread.numbers = std::max(spread.numbers, array.tally.largest_difference);
        spread.more_than_numbers = spread.more_than_numbers || !other_differences(array).empty();
      }
    }
  }
  if (measured) obstacle_.clear();
}

NoiseMeasure RoundingNoise::measure(const Comparison& difference) const {
  NoiseMeasure worst;
  for (const ArrayComparison& array : difference.arrays) {
    if (array.equal()) continue;
    const auto known = by_array_.find(array.name);
    const Spread spread = known == by_array_.end() ? Spread{} : known->second;
    // A few operations may happen to be exact, or to round alike, in every mode.
    const double last_place = array.tally.scale * (array.type.starts_with("float32") ? 0x1p-23 : 0x1p-52);
    const NoiseMeasure found{array.name, array.tally.largest_difference, std::max(spread.numbers, last_place),
                             array.tally.scale, spread.more_than_numbers ? "" : other_differences(array)};
    if (worst.array.empty() || found.ratio() > worst.ratio()) worst = found;
  }
  return worst;
}

}  // namespace isobit::diagnose
