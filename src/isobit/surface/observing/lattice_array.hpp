#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "isobit/surface/tiles/share.hpp"

// A lattice that a user gives as numbers, shaped as a result has it. Faults throw InputError.
namespace isobit::surface {

/// Turns a user's numbers into states.
struct SpeciesKey {
  /// Whom to blame.
  Location location;
  std::string name;
  /// By number.
  std::vector<State> states;

  /// With the numbers of a result's `species`.
  static SpeciesKey usual(const Model& model, const std::string& name, const Location& location = {});
  void require_shape(const Lattice& lattice, const std::vector<std::int64_t>& shape) const;
  std::vector<State> decode(const Model& model, std::span<const double> numbers) const;
};

struct LatticeArray {
  std::filesystem::path file;
  std::string variable;
  SpeciesKey key;
  /// A hash of its first sites.
  std::uint64_t stamp = 0;

  /// Fills a rank's own sites, and reads no others.
  void load(const Model& model, const Portion& portion, const Device& host) const;
};

}  // namespace isobit::surface
