#pragma once

#include <cstdint>
#include <vector>

#include "isobit/surface/tiles/claim_queue.hpp"

// Two ways for a trial to claim the sites that it may touch. `stake` lowers their claims to its own, and
// returns whether it met an equal one. After a barrier, `lost` is 0 if it holds all that it needs. A trial
// that does not fit needs only the site that keeps it from fitting.
namespace isobit::surface {

/// A claim for each box of 4 x 4 cells, on a flat tile. It takes little memory and few atomics, but trials
/// often wait for others that they do not touch.
struct BoxClaims {
  static constexpr int kAxes = 2;
  /// Two teams share a multiprocessor, so that one works while the other waits at a barrier.
  static constexpr int kMostTeam = 640;
  static constexpr int kSide = 4;
  static constexpr int kMostClaims = 1 << 13;

  /// Whether every footprint lies in 2 x 2 boxes.
  static bool suit(const Program& program, const Dynamics& dynamics);
  /// For each process and cell of a box, the steps to the other boxes along x and y, as two signed fields.
  static std::vector<std::uint8_t> table(const Program& program);

  ISOBIT_INLINE static Cell patch_bits(const Dynamics& /*dynamics*/) { return {5, 5, 0}; }

  /// The box of the trial's cell, over its entry in the table. A ring of boxes surrounds the tile.
  ISOBIT_INLINE static std::uint32_t note(const TileWork& work, std::uint32_t process, std::uint32_t xy) {
    constexpr std::uint32_t kFirstBox = PackedPatch::kBias / kSide - 1;
    const Room& room = work.job.room;
    const auto* steps = reinterpret_cast<const std::uint8_t*>(work.tables + room.claim_table);
    const std::uint32_t box = ((xy >> 18) - kFirstBox) * room.claim_stride + ((xy & 0xFFFF) >> 2) - kFirstBox;
    return box << 4 | steps[process * 16 + (xy & 3) + (xy >> 14 & 12)];
  }

  /// What a member keeps from `stake` for `lost`.
  struct Stake {
    int own = 0;
    int along_x = 0;
    int along_y = 0;
  };

  ISOBIT_INLINE static bool stake(const TileWork& work, const QueuedTrial& /*trial*/, std::uint32_t note,
                                  std::uint32_t claim, Stake& stake) {
    static_assert(ticket::kSlotShift == 15);
    const Room& room = work.job.room;
    stake = {room.claims + 4 * static_cast<int>(note >> 19), 4 * (static_cast<int>(note << 15) >> 30),
             4 * room.claim_stride * (static_cast<int>(note << 13) >> 30)};
    bool tied = false;
    // To claim a box twice costs less than a branch.
    for_each_box(work, stake,
                 [&](std::uint32_t* box, bool is_new) { tied |= is_new & (team_min(box, claim) == claim); });
    return tied;
  }

  ISOBIT_INLINE static std::uint32_t lost(const TileWork& work, const QueuedTrial& /*trial*/,
                                          const Stake& stake, std::uint32_t claim, const Look& look) {
    // The first site is in the trial's own box.
    const bool needs_all = look.first_may_fit();
    std::uint32_t lost = 0;
    int count = 0;
    for_each_box(work, stake, [&](const std::uint32_t* box, bool is_new) {
      if (count++ == 0 || (is_new && needs_all)) lost |= *box ^ claim;
    });
    return lost;
  }

 private:
  template <class Visit>
  ISOBIT_INLINE static void for_each_box(const TileWork& work, const Stake& stake, const Visit& visit) {
    const auto& [own, along_x, along_y] = stake;
    visit(work.array<std::uint32_t>(own), true);
    visit(work.array<std::uint32_t>(own + along_x), along_x != 0);
    visit(work.array<std::uint32_t>(own + along_y), along_y != 0);
    visit(work.array<std::uint32_t>(own + along_x + along_y), along_x != 0 && along_y != 0);
  }
};

/// A claim for every 2^shift sites in memory, on any tile. A trial goes through its footprint.
struct SiteClaims {
  static constexpr int kAxes = 3;
  static constexpr int kMostTeam = 1024;

  struct alignas(16) Four {
    int offsets[4];
  };
  struct Stake {};

  /// The offsets, in order, that are enough to reach every claim under a process's footprint.
  static std::vector<int> offsets(const Process& process, const SiteMap& map, int variant, int shift);
  /// Where the offsets of each variant of a process begin, as a number of Fours, then where they all end, and
  /// then those Fours.
  static std::vector<int> table(const Program& program, const SiteMap& map, int shift);

  ISOBIT_INLINE static Cell patch_bits(const Dynamics& dynamics) { return dynamics.patch_bits; }
  ISOBIT_INLINE static std::uint32_t note(const TileWork& /*work*/, std::uint32_t /*process*/,
                                          std::uint32_t /*xy*/) {
    return 0;
  }

  ISOBIT_INLINE static bool stake(const TileWork& work, const QueuedTrial& trial, std::uint32_t /*note*/,
                                  std::uint32_t claim, Stake& /*stake*/) {
    bool tied = false;
    const std::uint32_t* last = nullptr;
    for_each_four(work, trial, [&](const Four& four) {
      for (const int offset : four.offsets) {
        std::uint32_t* site = claim_at(work, trial.offset() + offset);
        tied |= (site != last) & (team_min(site, claim) == claim);
        last = site;
      }
    });
    return tied;
  }

  ISOBIT_INLINE static std::uint32_t lost(const TileWork& work, const QueuedTrial& trial,
                                          const Stake& /*stake*/, std::uint32_t claim, const Look& look) {
    if (!look.may_fit()) return *claim_at(work, trial.offset() + look.obstacle()) ^ claim;
    std::uint32_t lost = 0;
    for_each_four(work, trial, [&](const Four& four) {
      for (const int offset : four.offsets) lost |= *claim_at(work, trial.offset() + offset) ^ claim;
    });
    return lost;
  }

 private:
  ISOBIT_INLINE static std::uint32_t* claim_at(const TileWork& work, Offset offset) {
    return work.array<std::uint32_t>(work.job.room.claims) + (offset >> work.job.room.claim_shift);
  }

  template <class Visit>
  ISOBIT_INLINE static void for_each_four(const TileWork& work, const QueuedTrial& trial,
                                          const Visit& visit) {
    const std::byte* table = work.tables + work.job.room.claim_table;
    const int* starts = reinterpret_cast<const int*>(table) + trial.process();
    const int end = starts[1];
    ISOBIT_KEEP_LOOP
    for (int index = starts[0]; index < end; ++index)
      visit(Four(reinterpret_cast<const Four*>(table)[index]));
  }
};

}  // namespace isobit::surface
