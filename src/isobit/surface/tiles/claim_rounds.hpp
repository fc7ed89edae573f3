#pragma once

#include <cstdint>

#include "isobit/surface/tiles/claims.hpp"

namespace isobit::surface {

/// The asynchronous mode on a tile, with a trial for each member of a team. In each round, all trials claim
/// the sites that they may touch, and the earliest claim holds. A trial that holds what it needs goes ahead;
/// the rest wait. Those that may fit are gathered and finished at the start of the next round, since they
/// are the few and the slow.
///
/// So that a round is no longer than its longest job, the first warps finish events and take the waiting
/// trials, the last draw new trials, and those between announce the trials of the next slots.
template <class Claims, int kShape>
class ClaimRounds {
 public:
  using Queue = ClaimQueue<Claims>;
  static constexpr int kOwnBytes = sizeof(Queue);
  static constexpr int kMostTeam = Queue::kMostTeam;
  static constexpr int kAxes = Claims::kAxes;

  struct Member : Worker {
    QueuedTrial trial;
    std::uint32_t note = 0;
    typename Claims::Stake stake;
    /// The first ticket of the patch and slot that it announces next, and one more than their number.
    std::uint32_t duty = 0;
    int ticket_count = 0;
  };

  template <class Team>
  ISOBIT_INLINE const State* operator()(Team& team, const TileWork& work) const {
    const int end_of_duties = prepare(team, work);
    // The slots left to admit. An empty batch comes before the first.
    int slots_left = work.window.slots() + work.job.room.slots_per_round;
    for (Round round;; round.tag -= 1U << kTagShift, round.next_turn ^= sizeof(Board::Turn)) {
      const Board::Turn turn = *work.array<Board::Turn>(round.next_turn ^ sizeof(Board::Turn));
      round.waiting = turn.queued & 0xFFFF;
      round.events = turn.queued >> 16;
      round.admits = slots_left > 0 && round.waiting + turn.announced <= team.size();
      round.first_new = team.size();
      if (round.admits) [[likely]] {
        round.first_new -= turn.announced;
        slots_left -= work.job.room.slots_per_round;
      } else if (turn.queued == 0) {
        break;
      }
      if (round.tag == kFirstTag) clear_claims(team, work);
      const int end_of_chores = larger(end_of_duties, larger(round.waiting, round.events));
      const bool tied = team.any([&](int rank, Member& member) {
        member.trial.tick = QueuedTrial::kNone;
        if (rank < end_of_chores) {
          if (rank == 0) *work.array<Board::Turn>(round.next_turn) = {0, round.admits ? 0 : turn.announced};
          do_chores(work, round, rank, member);
        }
        return open_round(work, round, rank, member);
      });
      if (tied) [[unlikely]]
        break_ties(team, work);
      team.each([&](int rank, Member& member) {
        if ((rank & ~31) < round.waiting || (rank | 31) >= round.first_new) close_round(work, round, member);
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
    /// The members from this one on draw new trials.
    int first_new = 0;
    bool admits = false;
    /// Where the Turn lies that this round leaves for the next.
    int next_turn = sizeof(Board::Turn);
  };

  ISOBIT_INLINE static Queue& queue(const TileWork& work) { return *work.array<Queue>(0); }

  // Returns the rank after the last that announces.
  template <class Team>
  ISOBIT_INLINE static int prepare(Team& team, const TileWork& work) {
    const Patches patches(work.job.tiling, work.tile, work.job.dynamics.patch_bits);
    const int duties = patches.count() * work.job.room.slots_per_round;
    const int first_duty = larger(0, team.size() - (kTrialsPerPatch + 1) * duties - 16) & ~31;
    team.each([&](int rank, Member& member) {
      if (rank < patches.count()) queue(work).set_patch(work.job.tiling, rank, patches[rank]);
      member.duty = kNoDuty;
      if (const int number = rank - first_duty; is_within(number, 0, duties)) {
        member.duty = number / patches.count() << ticket::kSlotShift | number % patches.count()
                                                                           << ticket::kPatchShift;
      }
    });
    return first_duty + duties;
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

  ISOBIT_INLINE static void do_chores(const TileWork& work, const Round& round, int rank, Member& member) {
    const Queue& shared = queue(work);
    if (rank < round.events) {
      const QueuedTrial event = shared.trials[kMostTeam - 1 - rank];
      work.finish<kShape>(PlainSites{work.sites() + event.offset()}, event.process(), event.tick,
                          event.dice(), event.tick & ~kUnknown, event.in_core(), member);
    }
    if (round.admits && ticket::slot(member.duty) < static_cast<std::uint32_t>(work.window.slots())) {
      member.ticket_count =
          1 + trial_count(work.job.dynamics.random, shared.patches[ticket::patch(member.duty)].number,
                          work.window.slot(ticket::slot(member.duty)));
    }
    // Setting all of it frees its registers while events are finished.
    member.trial = {};
    member.note = 0;
    if (rank < round.waiting) {
      member.trial = shared.trials[rank];
      member.note = shared.notes[rank];
    }
  }

  // Returns whether the member's trial met another of the very same tick.
  ISOBIT_INLINE static bool open_round(const TileWork& work, const Round& round, int rank, Member& member) {
    const Queue& shared = queue(work);
    member.stake = {};
    if (rank >= round.first_new) {
      shared.template draw<kShape>(work, shared.tickets[rank - round.first_new], member.trial, member.note,
                                   member);
    }
    return member.trial.tick != QueuedTrial::kNone &&
           Claims::stake(work, member.trial, member.note, round.tag | member.trial.tick, member.stake);
  }

  // Trials of one tick all hold their claims. Each but the first by patch and index is marked to wait.
  template <class Team>
  ISOBIT_INLINE static void break_ties(Team& team, const TileWork& work) {
    Queue& shared = queue(work);
    team.each([&](int rank, Member& member) {
      shared.trials[rank] = {member.trial.tick, 0, ticket::index(member.note),
                             shared.patches[ticket::patch(member.note)].number};
    });
    team.each([&](int rank, Member& member) {
      const QueuedTrial own = shared.trials[rank];
      ISOBIT_KEEP_LOOP
      for (int other = 0; other < team.size(); ++other) {
        if (shared.trials[other].tick == own.tick && shared.trials[other].dice() < own.dice())
          member.trial.tick |= kMustWait;
      }
    });
  }

  ISOBIT_INLINE static void close_round(const TileWork& work, const Round& round, Member& member) {
    QueuedTrial& trial = member.trial;
    std::uint32_t lost = 0;
    std::uint32_t ends = 1;
    if (trial.tick != QueuedTrial::kNone) {
      const Look look = work.rules<kShape>().look(PlainSites{work.sites() + trial.offset()}, trial.process());
      const std::uint32_t tick = trial.tick & ~kMustWait;
      lost = (trial.tick & kMustWait) | Claims::lost(work, trial, member.stake, round.tag | tick, look);
      ends = look.may_fit() ? lost : 1;
      static_assert(kMostWindowSlots <= kUnknown);
      trial.tick = lost != 0 ? tick : tick >> kTimeBits | (look.seen() & kUnknown);
    }
    Queue& shared = queue(work);
    const int place = team_join(&work.array<Board::Turn>(round.next_turn)->queued, lost != 0, ends == 0);
    if (lost != 0 || ends == 0) shared.trials[lost != 0 ? place : kMostTeam - 1 - place] = trial;
    if (lost != 0) shared.notes[place] = member.note;
  }

  ISOBIT_INLINE static void issue_tickets(const TileWork& work, const Round& round, Member& member) {
    Queue& shared = queue(work);
    const int count = member.ticket_count - 1;
    const int first = team_add(&work.array<Board::Turn>(round.next_turn)->announced, count);
    ISOBIT_KEEP_LOOP
    for (int at = first, end = smaller(first + count, kMostTeam); at < end; ++at)
      shared.tickets[at] = member.duty - first + at;
    member.duty += work.job.room.slots_per_round << ticket::kSlotShift;
    member.ticket_count = 0;
  }
};

}  // namespace isobit::surface
