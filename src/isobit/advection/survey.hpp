#pragma once

#include "isobit/advection/survey_kernels.hpp"

namespace isobit::advection {

/// Where the values of an array lie.
struct Places {
  Cells cells;
  int axis = -1;          ///< of the faces that hold them, or -1 for cells
  bool is_whole = false;  ///< every rank holds them all, as at an end of the slabs' axis
};

/// Finds the extremes of arrays, on all ranks.
class Surveyor {
 public:
  /// Only if it `compares` each array with the one before is there a `change`.
  Surveyor(const Terrain& terrain, const Places& places, bool compares);

  Extremes measure(const flow::Blend& values);

 private:
  const Device& device_;
  Survey survey_;
  Buffer<double> last_values_;
  Extent layer_;
  Field<double> first_layers_;  ///< of this slab, between those of its neighbours; none for a rank alone
};

}  // namespace isobit::advection
