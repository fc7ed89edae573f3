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

  /// What a member keeps from `stake` for `lost`: where the claims lie in the team's memory, its own first.
  struct Stake {
    int claims[4]{};
  };

  ISOBIT_INLINE static bool stake(const TileWork& work, const QueuedTrial& /*trial*/, std::uint32_t note,
                                  std::uint32_t claim, Stake& stake) {
    static_assert(ticket::kSlotShift == 15);
    const Room& room = work.job.room;
    const int own = room.claims + 4 * static_cast<int>(note >> 19);
    const int along_x = static_cast<int>(note << 15) >> 30;
    const int along_y = static_cast<int>(note << 13) >> 30;
    const int other_row = own + 4 * room.claim_stride * along_y;
    stake = {{own, own + 4 * along_x, other_row, other_row + 4 * along_x}};
    // To claim a box twice costs less than a branch.
    const auto ties = [&](int box) {
      return team_min(work.array<std::uint32_t>(stake.claims[box]), claim) == claim;
    };
    bool tied = ties(0);
    tied |= ties(1) & (along_x != 0);
    tied |= ties(2) & (along_y != 0);
    tied |= ties(3) & (along_x != 0) & (along_y != 0);
    return tied;
  }

  ISOBIT_INLINE static std::uint32_t lost(const TileWork& work, const QueuedTrial& /*trial*/,
                                          const Stake& stake, std::uint32_t claim, const Look& look) {
    const auto loses = [&](int box) { return *work.array<std::uint32_t>(stake.claims[box]) ^ claim; };
    // The first site is in the trial's own box.
    std::uint32_t lost = loses(0);
    if (look.first_may_fit()) lost |= loses(1) | loses(2) | loses(3);
    return lost;
  }
};

/// A claim for every 2^shift sites in memory, on any tile. A trial goes through its footprint.
struct SiteClaims {
  static constexpr int kAxes = 3;
  static constexpr int kMostTeam = 1024;

  struct alignas(16) Four {
    int offsets[4];
  };
  /// The start of a footprint: two Fours, and where the further ones lie in the table, as numbers of Fours.
  struct Head {
    Four fours[2];
    alignas(16) int further = 0;
    int end = 0;
  };
  /// Where the claims of those two lie in the team's memory.
  struct Stake {
    Four claims[2]{};
  };

  /// The offsets, in order, that are enough to reach every claim under a process's footprint.
  static std::vector<int> offsets(const Process& process, const SiteMap& map, int variant, int shift);
  /// The Head of each variant of a process, and then the further Fours.
  struct Table {
    std::vector<Head> heads;
    std::vector<Four> further;
    bool claims_many = false;

    Table(const Program& program, const SiteMap& map, int shift);
  };

  ISOBIT_INLINE static Cell patch_bits(const Dynamics& dynamics) { return dynamics.patch_bits; }
  ISOBIT_INLINE static std::uint32_t note(const TileWork& /*work*/, std::uint32_t /*process*/,
                                          std::uint32_t /*xy*/) {
    return 0;
  }

  ISOBIT_INLINE static bool stake(const TileWork& work, const QueuedTrial& trial, std::uint32_t /*note*/,
                                  std::uint32_t claim, Stake& stake) {
    bool tied = false;
    int last = -1;
    const auto lower = [&](const Four& claims) {
      for (const int at : claims.offsets) {
        tied |= (team_min(work.array<std::uint32_t>(at), claim) == claim) & (at != last);
        last = at;
      }
    };
    const auto lower_first = [&](int index) {
      stake.claims[index] = claims_of(work, trial, head(work, trial).fours[index]);
      lower(stake.claims[index]);
    };
    lower_first(0);
    if (!work.job.room.claims_many) return tied;
    lower_first(1);
    for_each_further(work, trial, lower);
    return tied;
  }

  ISOBIT_INLINE static std::uint32_t lost(const TileWork& work, const QueuedTrial& trial, const Stake& stake,
                                          std::uint32_t claim, const Look& look) {
    if (!look.may_fit()) return *work.array<std::uint32_t>(claim_at(work, trial, look.obstacle())) ^ claim;
    std::uint32_t lost = 0;
    const auto check = [&](const Four& claims) {
      for (const int at : claims.offsets) lost |= *work.array<std::uint32_t>(at) ^ claim;
    };
    check(stake.claims[0]);
    if (!work.job.room.claims_many) return lost;
    check(stake.claims[1]);
    for_each_further(work, trial, check);
    return lost;
  }

 private:
  template <class T>
  ISOBIT_INLINE static const T* table(const TileWork& work) {
    return reinterpret_cast<const T*>(work.tables + work.job.room.claim_table);
  }
  ISOBIT_INLINE static const Head& head(const TileWork& work, const QueuedTrial& trial) {
    return table<Head>(work)[trial.process()];
  }

  ISOBIT_INLINE static int claim_at(const TileWork& work, const QueuedTrial& trial, Offset offset) {
    const Room& room = work.job.room;
    return room.claims + 4 * static_cast<int>((trial.offset() - room.sites + offset) >> room.claim_shift);
  }
  ISOBIT_INLINE static Four claims_of(const TileWork& work, const QueuedTrial& trial, Four sites) {
    for (int& offset : sites.offsets) offset = claim_at(work, trial, offset);
    return sites;
  }

  template <class Visit>
  ISOBIT_INLINE static void for_each_further(const TileWork& work, const QueuedTrial& trial,
                                             const Visit& visit) {
    const int end = head(work, trial).end;
    ISOBIT_SHORT_LOOP
    for (int index = head(work, trial).further; index < end; ++index)
      visit(claims_of(work, trial, table<Four>(work)[index]));
  }
};

}  // namespace isobit::surface
