#pragma once

#include <memory>

#include "isobit/compute/buffer.hpp"
#include "isobit/flow/resample.hpp"
#include "isobit/flow/velocity.hpp"
#include "isobit/formula/grid_formula.hpp"
#include "isobit/io/arrays/array_file.hpp"

namespace isobit::flow {

/// The part of a file's levels that some points lie in, such as a region or a rank's slab.
class FileWindow {
 public:
  /// For the component along `axis`. The velocity must outlive it.
  FileWindow(const Velocity& velocity, int axis, const GridPoints& points);

  /// Where each point along an axis lies in what `read` gives.
  const std::vector<Tap>& taps(int axis) const { return taps_[axis]; }
  std::int64_t size() const { return volume(size_); }
  /// Fills `values` with a level, unpacked and with NaN for gaps. Returns whether it has any.
  bool read(int level, Buffer<double>& values) const;

 private:
  std::vector<double> read_stored(const ArrayInfo& array, Shape corner, const Shape& whole) const;
  bool unpack(int level, const std::vector<double>& stored, double* values) const;

  const FileComponent& source_;
  double absurd_;
  std::unique_ptr<ArrayFile> file_;
  Shape corner_;
  Shape size_;
  /// The dimension along which the window may run past the end and on from the start.
  int circular_;
  std::array<std::vector<Tap>, 3> taps_;
};

}  // namespace isobit::flow
