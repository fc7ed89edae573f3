#include "isobit/io/arrays/stored_doubles.hpp"

#include "isobit/io/hdf5_handle.hpp"

namespace isobit::arrays {

std::optional<StoredDoubles> StoredDoubles::of(hid_t dataset, const ArrayInfo& array) {
  if (H5Tequal(Hdf5Handle(H5Dget_type(dataset)), H5T_NATIVE_DOUBLE) <= 0) return {};
  if (H5Pget_nfilters(Hdf5Handle(H5Dget_create_plist(dataset))) != 0) return {};
  StoredDoubles stored;
  stored.shape_ = array.shape;
  stored.chunk_ = array.chunk;
  if (!array.chunk.empty()) return stored;
  const hsize_t count = H5Sget_simple_extent_npoints(Hdf5Handle(H5Dget_space(dataset)));
  const haddr_t start = H5Dget_offset(dataset);
  if (start >= haddr_t{1} << 60 || H5Dget_storage_size(dataset) != count * sizeof(double)) return {};
  stored.start_ = static_cast<std::int64_t>(start);
  return stored;
}

bool StoredDoubles::read_run(const BinaryFile& file, const Shape& corner, const Shape& size,
                             std::span<double> values) const {
  if (!chunk_.empty()) return false;
  std::int64_t first = 0;
  std::int64_t last = 0;
  for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
    first = first * shape_[axis] + corner[axis];
    last = last * shape_[axis] + corner[axis] + size[axis] - 1;
  }
  return last + 1 - first == std::ssize(values) &&
         file.read(start_ + first * std::int64_t{sizeof(double)}, std::as_writable_bytes(values));
}

bool StoredDoubles::read_chunk(hid_t dataset, const Shape& corner, const Shape& size,
                               std::span<double> values) const {
  if (chunk_.empty() || size != chunk_) return false;
  for (std::size_t axis = 0; axis < chunk_.size(); ++axis) {
    if (corner[axis] % chunk_[axis] != 0) return false;
  }
  const std::vector<hsize_t> start(corner.begin(), corner.end());
  // A chunk may never have been written, or be damaged.
  hsize_t bytes = 0;
  if (H5Dget_chunk_storage_size(dataset, start.data(), &bytes) < 0 || bytes != values.size_bytes())
    return false;
  std::uint32_t skipped_filters = 0;
#if H5_VERS_MAJOR >= 2
  std::size_t room = values.size_bytes();
  return H5Dread_chunk2(dataset, H5P_DEFAULT, start.data(), &skipped_filters, values.data(), &room) >= 0;
#else
  return H5Dread_chunk(dataset, H5P_DEFAULT, start.data(), &skipped_filters, values.data()) >= 0;
#endif
}

}  // namespace isobit::arrays
