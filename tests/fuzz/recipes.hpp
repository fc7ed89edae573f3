#pragma once

#include <filesystem>
#include <string>

namespace isobit::test {

/// Writes a valid HDF5 file from a text, so that mutations reach our readers and not the library's. A line is
///
///     NAME TYPE LENGTH... = VALUE...      an array of f8, f4, i4, u1, text or words; the values repeat
///     NAME@ATTRIBUTE TYPE LENGTH... = VALUE...
///     NAME axes = DIMENSION...
///
/// Lines that make no sense are left out, and so are the values of a huge array.
void write_hdf5(const std::string& recipe, const std::filesystem::path& path);

/// A .npy file's bytes from its header's text, which is followed by `count` floats.
std::string npy_bytes(std::string header, int count);

}  // namespace isobit::test
