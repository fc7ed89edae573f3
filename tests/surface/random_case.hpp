#pragma once

#include <cstdint>
#include <string>

#include "isobit/surface/reading/surface_case.hpp"

namespace isobit::surface {

/// Choices that follow from a seed alone.
class Chooser {
 public:
  explicit Chooser(std::uint64_t seed) : seed_(seed) {}

  int between(int lowest, int highest) {
    return lowest + static_cast<int>(philox(seed_, {draws_++, 0, 0, 0}).a % (highest - lowest + 1));
  }
  bool one_in(int count) { return between(1, count) == 1; }

 private:
  std::uint64_t seed_;
  std::uint32_t draws_ = 0;
};

/// The text of a case with a random lattice, mechanism and start. It may well be one that is refused.
std::string random_case_text(Chooser& random, Mode mode);

}  // namespace isobit::surface
