#pragma once

#include <span>
#include <string_view>

namespace isobit {

struct BundledFile {
  std::string_view path;  ///< Under examples/, such as "surface/zgb.toml"
  std::string_view text;
};

/// Sorted by path. The build makes the definition from examples/.
std::span<const BundledFile> bundled_files();

}  // namespace isobit
