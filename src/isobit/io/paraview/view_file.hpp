#pragma once

#include <span>

#include "isobit/io/arrays/array_file.hpp"
#include "isobit/io/hdf5_output.hpp"

namespace isobit::paraview {

/// The HDF5 file that the XDMF files point into. It holds meshes, and views of result.h5 that take no room.
/// Each call returns the DataItem that names what it has added. Throws RunError.
class ViewFile : Hdf5Output {
 public:
  explicit ViewFile(const std::filesystem::path& path);

  std::string add(const std::string& name, const Shape& shape, std::span<const double> values);
  std::string add(const std::string& name, const Shape& shape, std::span<const float> values);
  std::string add(const std::string& name, const Shape& shape, std::span<const std::int32_t> values);
  /// Whether it holds doubles or bytes.
  static bool can_show(const ArrayInfo& array);
  /// Shows a box of such an array in another shape. XDMF has hyperslabs for that, but
  /// ParaView's readers fail on them.
  std::string add_view(const ArrayInfo& array, const Shape& corner, const Shape& box, const Shape& shape);
  void close();

 private:
  void write(const std::string& name, const Shape& shape, hid_t type, const void* values);

  int views_ = 0;
};

}  // namespace isobit::paraview
