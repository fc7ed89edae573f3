#pragma once

#include "isobit/io/arrays/array_file.hpp"

// What the readers of the formats share with open_array_file.
namespace isobit::arrays {

std::unique_ptr<ArrayFile> open_npy(const std::filesystem::path& path);
std::unique_ptr<ArrayFile> open_hdf5(const std::filesystem::path& path);
std::unique_ptr<ArrayFile> open_netcdf(const std::filesystem::path& path);

/// Throws InputError unless the file has a sound header, and all the values that it announces.
void check_classic_netcdf(const std::filesystem::path& path);

/// The signature may follow a user block, as in MATLAB's files.
bool is_hdf5(const std::filesystem::path& path);
/// Whether an HDF5 file bears the NetCDF library's mark.
bool is_netcdf4(const std::filesystem::path& path);

/// `count` zeros or empty strings.
Elements make_elements(ElementType::Kind kind, std::size_t count);

}  // namespace isobit::arrays
