#pragma once

#include <cstdint>
#include <string>

#include "isobit/surface/model/model.hpp"

// What either engine may find wrong with a reaction.
namespace isobit::surface {

inline constexpr const char* kMeetsItself =
    "it meets itself around the periodic lattice; use a larger lattice.size, or closed edges";
inline constexpr const char* kEndlessChain =
    "instant reactions set each other off without end; give one of them a finite rate";

/// More instant reactions in a row than this, on so many sites, cannot be meant to end.
constexpr std::int64_t longest_chain(std::int64_t sites) { return 1'000'000 + 16 * sites; }

[[noreturn]] inline void refuse(const Reaction& reaction, const std::string& reason) {
  throw InputError(reaction.location, "reaction \"" + reaction.name + "\": " + reason);
}

}  // namespace isobit::surface
