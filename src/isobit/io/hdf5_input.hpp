#pragma once

#include <filesystem>

#include "isobit/io/hdf5_handle.hpp"

namespace isobit {

/// Takes no lock, which some file systems lack. The handle is empty if the file cannot be opened.
inline Hdf5Handle open_for_reading(const std::filesystem::path& path) {
  const Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // Room for a layer of compressed chunks, which would otherwise be inflated again for each piece read.
  H5Pset_cache(access, 0, 10007, std::size_t{64} << 20, 1);
  const Hdf5Handle unlocked(H5Pcopy(access));
  H5Pset_file_locking(unlocked, false, true);
  Hdf5Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, unlocked));
  // A file that NetCDF or h5py has open in this process can be opened again only with the same locking.
  return file.is_valid() ? std::move(file) : Hdf5Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
}

}  // namespace isobit
