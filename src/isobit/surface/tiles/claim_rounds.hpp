#pragma once

#include <cstdint>

#include "isobit/surface/tiles/tile_job.hpp"
#include "isobit/surface/trials/trials.hpp"

namespace isobit::surface {

/// A trial in a team's queue: waiting for its turn at the front, or to be finished at the back.
struct alignas(16) QueuedTrial {
  static constexpr int kOffsetBits = 18;
  static constexpr std::uint32_t kNone = ~0U;

  std::uint32_t tick = kNone;  ///< in the window
  std::uint32_t what = 0;      ///< from the top: whether it is in the core, its process, its cell's offset
  Dice dice = 0;

  ISOBIT_INLINE int offset() const { return static_cast<int>(what & ((1U << kOffsetBits) - 1)); }
  ISOBIT_INLINE int process() const { return static_cast<int>(what >> kOffsetBits) & (kMostProcesses - 1); }
  ISOBIT_INLINE bool in_core() const { return what >> 31 != 0; }
};

/// The asynchronous mode on a tile, with a trial for each thread of a team. In each round, all trials claim
/// the cells under their footprints, and the earliest claim to a cell holds. A trial that holds all of its
/// claims goes ahead; the rest wait. Those that may fit are gathered and finished at the start of the next
/// round, since they are the few and the slow.
template <int kAxes>
class ClaimRounds {
 public:
  /// A ticket names a trial: from the top, its slot in the window, its patch in the tile, and its index.
  static constexpr int kIndexBits = 5;
  static constexpr int kTicketSlotShift = 15;
  static constexpr int kMostPatches = 1 << (kTicketSlotShift - kIndexBits);
  /// A note has the ticket without its slot, a bit for each axis with two claim cells, and the first of them.
  static constexpr int kNoteClaimShift = kTicketSlotShift + 3;
  static constexpr int kMostClaims = 1 << (32 - kNoteClaimShift);

  struct Member : Worker {
    QueuedTrial trial;
    std::uint32_t note = 0;
    /// The last members announce trials, each for one patch in one slot of a batch. This is its first ticket.
    std::uint32_t duty = 0;
    int first_ticket = 0;
    int ticket_count = 0;
  };

  template <class Team>
  ISOBIT_INLINE const State* operator()(Team& team, const TileWork& work) const {
    prepare(team, work);
    Board& board = work.board();
    for (Round round;; round = round.next()) {
      const int turn = round.number & 1;
      round.waiting = board.waiting[turn];
      round.events = board.events[turn];
      const bool more = round.batch * work.job.room.slots_per_round < work.window.slots();
      const int announced = board.announced[round.batch & 1];
      round.admits = more && round.waiting + announced <= team.size();
      round.trials = round.waiting + (round.admits ? announced : 0);
      if (!round.admits && round.waiting + round.events == 0) {
        // If trials are left, a single batch has more of them than the team has members.
        if (more) team.each([](int /*rank*/, Member& member) { member.failed = true; });
        return work.sites();
      }
      if (round.number % kRoundsPerClearing == 0) clear_claims(team, work);
      team.each([&](int rank, Member& member) { open_round(work, round, team.size(), rank, member); });
      if (board.tied[turn] != 0) break_ties(team, work, round);
      team.each([&](int rank, Member& member) { close_round(work, round, team.size(), rank, member); });
    }
  }

 private:
  // A claim is a trial's tick under a tag that falls from round to round, so old claims need no release.
  static constexpr int kRoundsPerClearing = 8;
  static constexpr int kTagShift = 29;
  static constexpr std::uint32_t kNoDuty = ~0U >> 1;

  struct Round {
    int number = 0;
    /// The batch of slots that joins the queue next. There is an empty one before the first.
    int batch = -1;
    int waiting = 0;
    int events = 0;
    int trials = 0;
    bool admits = false;

    ISOBIT_INLINE Round next() const { return {number + 1, batch + (admits ? 1 : 0)}; }
    ISOBIT_INLINE std::uint32_t claim(const QueuedTrial& trial) const {
      return ~static_cast<std::uint32_t>(number) << kTagShift | trial.tick;
    }
  };

  ISOBIT_INLINE static const Patch& patch_of(const TileWork& work, std::uint32_t ticket) {
    return work.array<Patch>(work.job.room.patches)[ticket >> kIndexBits & (kMostPatches - 1)];
  }
  ISOBIT_INLINE static std::uint32_t index_of(std::uint32_t ticket) {
    return ticket & ((1U << kIndexBits) - 1);
  }

  template <class Team>
  ISOBIT_INLINE static void prepare(Team& team, const TileWork& work) {
    const Patches patches(work.job.tiling, work.tile, work.job.dynamics.patch_bits);
    team.each([&](int rank, Member& member) {
      if (rank < patches.count()) work.array<Patch>(work.job.room.patches)[rank] = patches[rank];
      const int from_last = team.size() - 1 - rank;
      const int slot = from_last / patches.count();
      const auto duty =
          static_cast<std::uint32_t>(slot << kTicketSlotShift | from_last % patches.count() << kIndexBits);
      member.duty = slot < work.job.room.slots_per_round ? duty : kNoDuty;
    });
  }

  template <class Team>
  ISOBIT_INLINE static void clear_claims(Team& team, const TileWork& work) {
    struct alignas(16) Four {
      std::uint32_t claims[4];
    };
    team.each([&](int rank, Member& /*member*/) {
      for (int index = rank; 4 * index < work.job.room.claim_count; index += team.size()) {
        work.array<Four>(work.job.room.claims)[index] = {~0U, ~0U, ~0U, ~0U};
      }
    });
  }

  template <class Visit>
  ISOBIT_INLINE static void for_each_claim(const TileWork& work, std::uint32_t note, const Visit& visit) {
    const Room& room = work.job.room;
    std::uint32_t* first = work.array<std::uint32_t>(room.claims) + (note >> kNoteClaimShift);
    for (std::uint32_t corner = 0; corner < 1U << kAxes; ++corner) {
      const std::uint32_t needed = corner << kTicketSlotShift;
      if ((note & needed) != needed) continue;
      visit(first + (corner & 1) + (corner >> 1 & 1) * room.claim_strides[1] +
            (corner >> 2) * room.claim_strides[2]);
    }
  }

  ISOBIT_INLINE static void draw(const TileWork& work, std::uint32_t ticket, Member& member) {
    const TileJob& job = work.job;
    const Patch patch = patch_of(work, ticket);
    const std::uint32_t slot = ticket >> kTicketSlotShift;
    const Trial trial =
        make_trial(job.dynamics.seed, patch.number, work.window.first_slot + slot, index_of(ticket));
    const std::uint32_t tick = slot << kTimeBits | trial.time();
    Cell cell = trial.cell(job.dynamics.patch_bits);
    if (!patch.place<kAxes>(cell) || !work.window.holds(tick)) return;

    const std::uint32_t process = work.rules.pick_process(trial.process_word);
    const std::uint32_t in_core = job.tiling.in_core<kAxes>(work.tile, cell) ? 1 : 0;
    member.trials += in_core;
    member.trial = {tick, in_core << 31 | process << QueuedTrial::kOffsetBits | job.tiling.offset(cell),
                    trial.dice()};
    const Reach reach = work.rules.reach(process);
    member.note = ticket & ((1U << kTicketSlotShift) - 1);
    for (int axis = 0; axis < kAxes; ++axis) {
      const int padded = cell[axis] + job.tiling.pad[axis];
      const std::uint32_t low = (padded + reach.low[axis]) >> job.room.claim_bits[axis];
      const std::uint32_t high = (padded + reach.high[axis]) >> job.room.claim_bits[axis];
      member.note += (low * job.room.claim_strides[axis] << kNoteClaimShift) +
                     ((high - low) << (kTicketSlotShift + axis));
    }
  }

  ISOBIT_INLINE static std::uint32_t next_ticket(const TileWork& work, const Round& round,
                                                 const Member& member) {
    return member.duty + ((round.batch + 1) * work.job.room.slots_per_round << kTicketSlotShift);
  }

  ISOBIT_INLINE static void announce(const TileWork& work, const Round& round, Member& member) {
    const std::uint32_t ticket = next_ticket(work, round, member);
    const std::uint32_t slot = ticket >> kTicketSlotShift;
    member.ticket_count = 0;
    if (!round.admits || slot >= static_cast<std::uint32_t>(work.window.slots())) return;
    member.ticket_count =
        trial_count(work.job.dynamics.seed, patch_of(work, ticket).number, work.window.first_slot + slot);
    member.first_ticket = team_add(&work.board().announced[~round.batch & 1], member.ticket_count);
  }

  ISOBIT_INLINE static void open_round(const TileWork& work, const Round& round, int size, int rank,
                                       Member& member) {
    const Room& room = work.job.room;
    const QueuedTrial* queue = work.array<QueuedTrial>(room.queue);
    Board& board = work.board();
    const int turn = round.number & 1;
    if (rank == 0) board.waiting[turn ^ 1] = board.events[turn ^ 1] = board.tied[turn ^ 1] = 0;
    if (rank < round.events) {
      const QueuedTrial event = queue[size - 1 - rank];
      work.finish(PlainSites{work.sites() + event.offset()}, event.process(), event.dice,
                  event.tick >> kTimeBits, event.in_core(), rank, member);
    }
    member.trial = {};
    member.note = 0;
    if (rank < round.waiting) {
      member.trial = queue[rank];
      member.note = work.array<std::uint32_t>(room.queue_notes)[rank];
    } else if (rank < round.trials) {
      draw(work, work.array<std::uint32_t>(room.tickets)[rank - round.waiting], member);
    }
    if (member.trial.tick != QueuedTrial::kNone) {
      const std::uint32_t claim = round.claim(member.trial);
      bool tied = false;
      for_each_claim(work, member.note, [&](std::uint32_t* cell) { tied |= team_min(cell, claim) == claim; });
      if (tied) team_add(&board.tied[turn], 1);
    }
    announce(work, round, member);
  }

  // Trials of one tick all hold their claims. Each but the first by patch and index is marked to wait.
  template <class Team>
  ISOBIT_INLINE static void break_ties(Team& team, const TileWork& work, const Round& round) {
    QueuedTrial* orders = work.array<QueuedTrial>(work.job.room.queue);
    team.each([&](int rank, Member& member) {
      orders[rank] = {member.trial.tick, 0,
                      Dice{patch_of(work, member.note).number} << kIndexBits | index_of(member.note)};
    });
    team.each([&](int rank, Member& member) {
      const QueuedTrial own = orders[rank];
      ISOBIT_KEEP_LOOP
      for (int other = 0; other < round.trials; ++other) {
        if (orders[other].tick == own.tick && orders[other].dice < own.dice) member.trial.tick |= kMustWait;
      }
    });
  }

  ISOBIT_INLINE static void close_round(const TileWork& work, const Round& round, int size, int rank,
                                        Member& member) {
    const Room& room = work.job.room;
    QueuedTrial* queue = work.array<QueuedTrial>(room.queue);
    Board& board = work.board();
    const int next_turn = ~round.number & 1;
    if (rank == 0 && round.admits) board.announced[round.batch & 1] = 0;
    if (QueuedTrial trial = member.trial; trial.tick != QueuedTrial::kNone) {
      bool waits = (trial.tick & kMustWait) != 0;
      trial.tick &= ~kMustWait;
      const std::uint32_t claim = round.claim(trial);
      for_each_claim(work, member.note, [&](const std::uint32_t* cell) { waits |= *cell != claim; });
      const bool may_fit = work.rules.may_fit(PlainSites{work.sites() + trial.offset()}, trial.process());
      if (waits) {
        const int place = team_add(&board.waiting[next_turn], 1);
        queue[place] = trial;
        work.array<std::uint32_t>(room.queue_notes)[place] = member.note;
      } else if (may_fit) {
        queue[size - 1 - team_add(&board.events[next_turn], 1)] = trial;
      }
    }
    if (member.ticket_count == 0 || member.first_ticket + member.ticket_count > size) return;
    std::uint32_t* tickets = work.array<std::uint32_t>(room.tickets) + member.first_ticket;
    const std::uint32_t first = next_ticket(work, round, member);
    for (int index = 0; index < member.ticket_count; ++index) tickets[index] = first + index;
  }

  static constexpr std::uint32_t kMustWait = 1U << 31;
};

}  // namespace isobit::surface
