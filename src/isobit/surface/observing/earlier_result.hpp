#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "isobit/surface/tiles/share.hpp"

namespace isobit::surface {

/// The final lattice of another run, in its result.h5.
struct EarlierResult {
  std::filesystem::path file;
  Location location;
  std::vector<std::string> species;
  /// What each of those is in this run.
  std::vector<State> states;
  /// Bits of its fingerprint.
  std::uint64_t stamp = 0;
};

/// Reads all but the lattice, from a result folder or file, and leaves `states` to the caller. Throws
/// InputError.
EarlierResult find_earlier_result(const std::filesystem::path& path, const Location& location,
                                  const Lattice& lattice);

/// Fills a portion that has no margin.
void load_earlier_result(const EarlierResult& result, const Portion& portion);

}  // namespace isobit::surface
