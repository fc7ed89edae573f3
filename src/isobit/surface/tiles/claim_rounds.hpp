#pragma once

#include <cstdint>

#include "isobit/surface/tiles/claim_queue.hpp"

namespace isobit::surface {

/// The asynchronous mode on a tile, with a trial for each member of a team. In each round, all trials claim
/// the cells under their footprints, and the earliest claim to a cell holds. A trial that holds all of its
/// claims goes ahead; the rest wait. Those that may fit are gathered and finished at the start of the next
/// round, since they are the few and the slow.
///
/// So that a round is no longer than its longest job, the first warps finish events and take the waiting
/// trials, the next draw new trials, and the last announce those of the next slots.
template <int kAxes, int kShape>
class ClaimRounds {
 public:
  using Queue = ClaimQueue<kAxes>;
  static constexpr int kOwnBytes = sizeof(Queue);
  static constexpr int kMostTeam = Queue::kMostTeam;

  struct Member : Worker {
    QueuedTrial trial;
    std::uint32_t note = 0;
    /// The first ticket of the patch and slot that it announces next, and their number.
    std::uint32_t duty = 0;
    int ticket_count = 0;
  };

  template <class Team>
  ISOBIT_INLINE const State* operator()(Team& team, const TileWork& work) const {
    prepare(team, work);
    // The slots left to admit. An empty batch comes before the first.
    int slots_left = work.window.slots() + work.job.room.slots_per_round;
    for (Round round;; round.tag -= 1U << kTagShift) {
      const Board::Turn turn = work.board().turns[round.turn()];
      round.waiting = turn.queued & 0xFFFF;
      round.events = turn.queued >> 16;
      round.admits = slots_left > 0 && round.waiting + turn.announced <= team.size();
      // If the team is too small for that, some members finish an event and draw as well.
      round.first_new = (larger(round.waiting, round.events) + 31) & ~31;
      if (round.admits) round.first_new = smaller(round.first_new, team.size() - turn.announced);
      round.end = round.first_new + (round.admits ? turn.announced : 0);
      if (!round.admits && turn.queued == 0) break;
      slots_left -= round.admits ? work.job.room.slots_per_round : 0;
      if (round.tag == kFirstTag) clear_claims(team, work);
      const bool tied = team.any([&](int rank, Member& member) {
        if (rank == 0) work.board().turns[round.turn() ^ 1] = {0, round.admits ? 0 : turn.announced};
        return open_round(work, round, rank, member);
      });
      if (tied) break_ties(team, work, round);
      team.each([&](int rank, Member& member) {
        if ((rank & ~31) < round.end) close_round(work, round, member);
        if (member.ticket_count > 0) issue_tickets(work, round, member);
      });
    }
    // A single batch had more trials than the team has members.
    if (slots_left > 0) team.each([](int /*rank*/, Member& member) { member.failed = true; });
    return work.sites();
  }

 private:
  // A claim is a trial's tick under a tag that falls from round to round, so old claims need no release.
  static constexpr int kTagShift = 29;
  static constexpr std::uint32_t kFirstTag = 7U << kTagShift;
  static constexpr std::uint32_t kNoDuty = 1U << 30;
  static constexpr std::uint32_t kMustWait = 1U << 31;

  struct Round {
    std::uint32_t tag = kFirstTag;
    int waiting = 0;
    int events = 0;
    /// The members that draw new trials.
    int first_new = 0;
    int end = 0;
    bool admits = false;

    ISOBIT_INLINE int turn() const { return static_cast<int>(tag >> kTagShift & 1); }
  };

  ISOBIT_INLINE static Queue& queue(const TileWork& work) { return *work.array<Queue>(0); }

  template <class Team>
  ISOBIT_INLINE static void prepare(Team& team, const TileWork& work) {
    const Patches patches(work.job.tiling, work.tile, work.job.dynamics.patch_bits);
    team.each([&](int rank, Member& member) {
      if (rank < patches.count()) queue(work).set_patch(work.job.tiling, rank, patches[rank]);
      const int from_last = team.size() - 1 - rank;
      const int slot = from_last / patches.count();
      const auto duty = static_cast<std::uint32_t>(slot << ticket::kSlotShift | from_last % patches.count()
                                                                                    << ticket::kPatchShift);
      member.duty = slot < work.job.room.slots_per_round ? duty : kNoDuty;
    });
  }

  template <class Team>
  ISOBIT_INLINE static void clear_claims(Team& team, const TileWork& work) {
    struct alignas(16) Four {
      std::uint32_t claims[4];
    };
    team.each([&](int rank, Member& /*member*/) {
      ISOBIT_KEEP_LOOP
      for (int index = rank; 4 * index < work.job.room.claim_count; index += team.size()) {
        work.array<Four>(work.job.room.claims)[index] = {~0U, ~0U, ~0U, ~0U};
      }
    });
  }

  // Calls `visit(cell, is_claimed)` for the corners of a box of two cells along each axis.
  template <class Visit>
  ISOBIT_INLINE static void for_each_corner(const TileWork& work, std::uint32_t note, const Visit& visit) {
    const Room& room = work.job.room;
    std::uint32_t* first = work.array<std::uint32_t>(room.claims) + (note >> kNoteClaimShift);
    for (std::uint32_t corner = 0; corner < 1U << kAxes; ++corner) {
      const int offset =
          (corner & 1) + (corner >> 1 & 1) * room.claim_strides[1] + (corner >> 2) * room.claim_strides[2];
      visit(first + offset, (~note & corner << ticket::kSlotShift) == 0);
    }
  }

  // Returns whether the member's trial met another of the very same tick.
  ISOBIT_INLINE static bool open_round(const TileWork& work, const Round& round, int rank, Member& member) {
    const Queue& shared = queue(work);
    member.trial.tick = QueuedTrial::kNone;
    if (rank < round.events) {
      const QueuedTrial event = shared.trials[kMostTeam - 1 - rank];
      work.finish<kShape>(PlainSites{work.sites() + event.offset()}, event.process(), event.dice(),
                          event.tick >> kTimeBits, event.in_core(), member);
    }
    if (rank < round.waiting) {
      member.trial = shared.trials[rank];
      member.note = shared.notes[rank];
    }
    if (rank >= round.first_new && rank < round.end) {
      shared.draw(work, shared.tickets[rank - round.first_new], member.trial, member.note, member);
    }
    bool tied = false;
    if (member.trial.tick != QueuedTrial::kNone) {
      const std::uint32_t claim = round.tag | member.trial.tick;
      std::uint32_t met[1 << kAxes];
      int count = 0;
      for_each_corner(work, member.note, [&](std::uint32_t* cell, bool wanted) {
        met[count++] = team_min(cell, claim, wanted);
      });
      for (const std::uint32_t other : met) tied |= other == claim;
    }
    if (round.admits && ticket::slot(member.duty) < static_cast<std::uint32_t>(work.window.slots())) {
      member.ticket_count =
          1 + trial_count(work.job.dynamics.random, shared.patches[ticket::patch(member.duty)].number,
                          work.window.slot(ticket::slot(member.duty)));
    }
    return tied;
  }

  // Trials of one tick all hold their claims. Each but the first by patch and index is marked to wait.
  template <class Team>
  ISOBIT_INLINE static void break_ties(Team& team, const TileWork& work, const Round& round) {
    Queue& shared = queue(work);
    team.each([&](int rank, Member& member) {
      shared.trials[rank] = {member.trial.tick, 0, ticket::index(member.note),
                             shared.patches[ticket::patch(member.note)].number};
    });
    team.each([&](int rank, Member& member) {
      const QueuedTrial own = shared.trials[rank];
      ISOBIT_KEEP_LOOP
      for (int other = 0; other < round.end; ++other) {
        if (shared.trials[other].tick == own.tick && shared.trials[other].dice() < own.dice())
          member.trial.tick |= kMustWait;
      }
    });
  }

  ISOBIT_INLINE static void close_round(const TileWork& work, const Round& round, Member& member) {
    QueuedTrial& trial = member.trial;
    bool waits = false;
    bool may_fit = false;
    if (trial.tick != QueuedTrial::kNone) {
      std::uint32_t lost = trial.tick & kMustWait;
      trial.tick ^= lost;
      const std::uint32_t claim = round.tag | trial.tick;
      for_each_corner(work, member.note, [&](const std::uint32_t* cell, bool claimed) {
        if (claimed) lost |= *cell ^ claim;
      });
      may_fit = work.rules.may_fit(PlainSites{work.sites() + trial.offset()}, trial.process());
      waits = lost != 0;
    }
    Queue& shared = queue(work);
    const int place = team_join(&shared.board.turns[round.turn() ^ 1].queued, waits, may_fit && !waits);
    if (waits || may_fit) shared.trials[waits ? place : kMostTeam - 1 - place] = trial;
    if (waits) shared.notes[place] = member.note;
  }

  ISOBIT_INLINE static void issue_tickets(const TileWork& work, const Round& round, Member& member) {
    Queue& shared = queue(work);
    const int count = member.ticket_count - 1;
    const int first = team_add(&shared.board.turns[round.turn() ^ 1].announced, count);
    ISOBIT_KEEP_LOOP
    for (int at = first, end = smaller(first + count, kMostTeam); at < end; ++at)
      shared.tickets[at] = member.duty - first + at;
    member.duty += work.job.room.slots_per_round << ticket::kSlotShift;
    member.ticket_count = 0;
  }
};

}  // namespace isobit::surface
