#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "isobit/examples/bundle.hpp"

namespace isobit {

/// A file or a folder of examples/, which the program carries within it.
struct Example {
  std::string name;
  /// The solver, or "porting".
  std::string topic;
  /// One line.
  std::string description;
  /// That of the file or folder.
  std::filesystem::path file_name;
  /// Their paths begin with `file_name`.
  std::vector<BundledFile> files;
};

/// Those of a topic follow each other.
std::vector<Example> examples();

/// By its name or file name, with or without the topic: zgb, zgb.toml or surface/zgb. Throws InputError.
Example find_example(const std::string& name);

/// Writes into `folder`, making it if need be, and returns the path of the file or folder written. An
/// unchanged copy is left as it is. Throws InputError, before it writes anything, if anything else is in the
/// way.
std::filesystem::path write_example(const Example& example, const std::filesystem::path& folder);

}  // namespace isobit
