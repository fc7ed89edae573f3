#include "isobit/surface/tiles/claims.hpp"

#include <algorithm>

namespace isobit::surface {

bool BoxClaims::suit(const Program& program, const Dynamics& dynamics) {
  return dynamics.patch_bits == patch_bits(dynamics) &&
         std::ranges::all_of(program.processes, [](const Process& process) {
           const Box box = process.box();
           return std::max(box.width(0), box.width(1)) <= kSide + 1;
         });
}

std::vector<std::uint8_t> BoxClaims::table(const Program& program) {
  std::vector<std::uint8_t> steps;
  for (const Process& process : program.processes) {
    const Box box = process.box();
    const auto step = [&](int axis, int cell) {
      return (floor_divide(cell + box.low[axis], kSide) + floor_divide(cell + box.high[axis], kSide)) & 3;
    };
    for (int cell = 0; cell < kSide * kSide; ++cell)
      steps.push_back(static_cast<std::uint8_t>(step(0, cell % kSide) | step(1, cell / kSide) << 2));
  }
  return steps;
}

std::vector<int> SiteClaims::offsets(const Process& process, const SiteMap& map, int variant, int shift) {
  std::vector<int> all;
  for (const Place& place : process.footprint()) all.push_back(map.offset_of(place, variant));
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  // Between two offsets that are a claim's width apart at most, there is no third claim.
  std::vector<int> kept{all.front()};
  for (std::size_t index = 1; index < all.size(); ++index) {
    if (index + 1 == all.size() || all[index + 1] - kept.back() > 1 << shift) kept.push_back(all[index]);
  }
  return kept;
}

std::vector<int> SiteClaims::table(const Program& program, const SiteMap& map, int shift) {
  const auto processes = static_cast<int>(program.processes.size());
  const int variants = map.variants * processes;
  std::vector<int> table(pieces(variants + 1, 4) * 4);
  for (int variant = 0; variant < variants; ++variant) {
    table[variant] = static_cast<int>(table.size() / 4);
    const std::vector<int> own = offsets(program.processes[variant % processes], map, variant, shift);
    table.insert(table.end(), own.begin(), own.end());
    table.resize(pieces<std::size_t>(table.size(), 4) * 4, own.back());
  }
  table[variants] = static_cast<int>(table.size() / 4);
  return table;
}

}  // namespace isobit::surface
