#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace isobit::test {

struct SampleFile {
  /// A file named X.recipe is also written as the HDF5 file X.
  std::string name;
  std::string bytes;
  bool is_fixed = false;
};

/// The files of one folder. The first is the one that is named to the reader.
using Sample = std::vector<SampleFile>;

struct Target {
  std::string name;
  /// Reads the first file of a folder that holds a sample. It may throw InputError, and nothing else.
  void (*read)(const std::filesystem::path& first);
  /// All are valid.
  std::vector<Sample> samples;
};

/// The readers of cases, decks and arrays. Their samples are found from the root of the repository.
std::vector<Target> file_targets();

std::vector<std::filesystem::path> sorted_files(const std::filesystem::path& folder);

}  // namespace isobit::test
