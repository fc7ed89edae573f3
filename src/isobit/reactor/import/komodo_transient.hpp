#pragma once

#include <string>
#include <vector>

#include "isobit/io/value.hpp"
#include "isobit/reactor/import/komodo_cards.hpp"

namespace isobit::reactor {

/// What %CROD says of the banks.
struct KomodoRods {
  double bottom = 0;
  double step = 0;
  double largest_step = 0;
  /// By bank: whether it is in the map.
  std::vector<bool> is_used;

  /// The formula of a tip's height.
  std::string tip(const std::string& steps) const;
};

/// Reads %EJCT into a case's [kinetics] and [transient].
void read_ejection(KomodoCard& card, const KomodoRods& rods, int groups, Value& tree);

}  // namespace isobit::reactor
