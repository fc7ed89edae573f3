#pragma once

#include <hdf5.h>

#include <optional>
#include <span>

#include "isobit/io/arrays/array_file.hpp"
#include "isobit/io/binary_file.hpp"

namespace isobit::arrays {

/// Short cuts to an HDF5 dataset whose bytes in the file are this machine's doubles. The library's general
/// way copies them again, and serves one thread at a time. Where these give false, it must be taken.
class StoredDoubles {
 public:
  /// Nothing if the dataset is of another kind. Its values must lie in its own file.
  static std::optional<StoredDoubles> of(hid_t dataset, const ArrayInfo& array);

  /// For a box that is one run of a dataset without chunks. It needs no lock.
  bool read_run(const BinaryFile& file, const Shape& corner, const Shape& size,
                std::span<double> values) const;
  /// For a box that is one whole chunk.
  bool read_chunk(hid_t dataset, const Shape& corner, const Shape& size, std::span<double> values) const;

 private:
  Shape shape_;
  Shape chunk_;
  std::int64_t start_ = 0;
};

}  // namespace isobit::arrays
