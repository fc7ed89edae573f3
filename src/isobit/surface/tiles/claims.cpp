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

SiteClaims::Table::Table(const Program& program, const SiteMap& map, int shift)
    : heads(map.variants * program.processes.size()) {
  const auto end = [&] {
    return static_cast<int>(heads.size() * sizeof(Head) / sizeof(Four) + further.size());
  };
  for (int variant = 0; variant < std::ssize(heads); ++variant) {
    const std::vector<int> own =
        offsets(program.processes[variant % program.processes.size()], map, variant, shift);
    const auto four_from = [&](std::size_t first) {
      Four four{};
      for (int& offset : four.offsets) offset = own[std::min(first++, own.size() - 1)];
      return four;
    };
    heads[variant] = {{four_from(0), four_from(4)}, end()};
    for (std::size_t first = 8; first < own.size(); first += 4) further.push_back(four_from(first));
    heads[variant].end = end();
    claims_many = claims_many || own.size() > 4;
  }
}

}  // namespace isobit::surface
