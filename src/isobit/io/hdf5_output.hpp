#pragma once

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <vector>

#include "isobit/compute/errors.hpp"
#include "isobit/io/hdf5_handle.hpp"

namespace isobit {

/// The base of what writes a new HDF5 file. Use it under `lock_array_libraries`. Failures are RunErrors
/// that name the file.
class Hdf5Output {
 protected:
  explicit Hdf5Output(const std::filesystem::path& path) : path_(path) {
    const Hdf5Handle creation = untimed(H5P_FILE_CREATE);
    // The result folder has its own lock, and many cluster file systems refuse HDF5's.
    const Hdf5Handle access = own(H5Pcreate(H5P_FILE_ACCESS));
    check(H5Pset_file_locking(access, false, true));
    file_ = own(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, access));
  }

  void check(hid_t status) const {
    if (status < 0)
      throw RunError("cannot write " + path_.string() + ": " + std::generic_category().message(errno));
  }
  Hdf5Handle own(hid_t id) const {
    check(id);
    return Hdf5Handle(id);
  }
  // Without times, equal results are equal files.
  Hdf5Handle untimed(hid_t property_class) const {
    Hdf5Handle properties = own(H5Pcreate(property_class));
    check(H5Pset_obj_track_times(properties, false));
    return properties;
  }
  Hdf5Handle space(const std::vector<hsize_t>& shape, const hsize_t* limits = nullptr) const {
    return own(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), limits));
  }

  std::filesystem::path path_;
  Hdf5Handle file_;
};

}  // namespace isobit
