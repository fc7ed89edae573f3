// The yardstick for one core: the textbook loop for the Ziff-Gulari-Barshad model at y = 0.5, which knows
// nothing else. It prints its trials a second and its final coverage of O.
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "isobit/io/stopwatch.hpp"

namespace {

constexpr int kSide = 1024;
constexpr int kSweeps = 100;
enum Species : std::uint8_t { kEmpty, kCarbonMonoxide, kOxygen };

int neighbour(int site, int direction) {
  const int x = site % kSide + (direction == 0 ? 1 : 0) - (direction == 2 ? 1 : 0);
  const int y = site / kSide + (direction == 1 ? 1 : 0) - (direction == 3 ? 1 : 0);
  return (y & (kSide - 1)) * kSide + (x & (kSide - 1));
}

void land(Species* sites, int site, Species species, unsigned dice) {
  int partners[5];
  unsigned count = 0;
  for (int direction = 0; direction < 4; ++direction) {
    partners[count] = neighbour(site, direction);
    count += sites[partners[count]] == (species ^ 3) ? 1 : 0;
  }
  if (count == 0) {
    sites[site] = species;
  } else {
    sites[partners[(dice & 0xFFFF) * count >> 16]] = kEmpty;
  }
}

}  // namespace

int main() {
  std::vector<Species> sites(kSide * kSide);
  const isobit::Stopwatch watch;
  for (std::uint64_t trial = 1; trial <= sites.size() * kSweeps; ++trial) {
    std::uint64_t bits = trial * 0x9E3779B97F4A7C15;  // SplitMix64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    bits ^= bits >> 31;
    const int site = static_cast<int>(bits % sites.size());
    if (sites[site] != kEmpty) continue;
    if ((bits >> 24 & 1) != 0) {
      land(sites.data(), site, kCarbonMonoxide, bits >> 32);
    } else if (const int other = neighbour(site, static_cast<int>(bits >> 25 & 3)); sites[other] == kEmpty) {
      land(sites.data(), site, kOxygen, bits >> 32);
      land(sites.data(), other, kOxygen, bits >> 48);
    }
  }
  fmt::print("{} {}\n", kSweeps * kSide * kSide / watch.seconds(),
             1.0 * std::ranges::count(sites, kOxygen) / (kSide * kSide));
}
