#pragma once

#include <cstdint>

#include "isobit/surface/tiles/claims.hpp"

namespace isobit::surface {

/// The asynchronous mode on a tile, with a trial for each member of a team. In each round, all trials claim
/// the sites that they may touch, and the earliest claim holds. A trial that holds what it needs goes ahead;
/// the rest wait. Those that may fit are gathered and finished at the start of the next round, since they
/// are the few and the slow.
///
/// So that a round is no longer than its longest job, the last warps hold the trials. The first finish events
/// while those claim, and announce the trials of the next slots while those check their claims.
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
    /// The first ticket of the patch and slot that it announces next.
    std::uint32_t duty = 0;
  };

  template <class Team>
  ISOBIT_INLINE const State* operator()(Team& team, const TileWork& work) const {
    prepare(team, work);
    const auto end_of_duties = static_cast<std::uint32_t>(work.window.slots()) << ticket::kSlotShift;
    // The slots left to admit. An empty batch comes before the first.
    int slots_left = work.window.slots() + work.job.room.slots_per_round;
    for (Round round;; round.tag -= 1U << kTagShift, round.next_turn ^= sizeof(Board::Turn)) {
      const Board::Turn turn = *work.array<Board::Turn>(round.next_turn ^ sizeof(Board::Turn));
      const int waiting = turn.queued & 0xFFFF;
      const bool admits = slots_left > 0 && waiting + turn.announced <= team.size();
      round.first_new = team.size();
      if (admits) [[likely]] {
        round.first_new -= turn.announced;
        slots_left -= work.job.room.slots_per_round;
      } else if (turn.queued == 0) {
        break;
      }
      round.first_held = round.first_new - waiting;
      if (round.tag == kFirstTag) clear_claims(team, work);
      const bool tied = team.any([&](int rank, Member& member) {
        if (rank == 0) *work.array<Board::Turn>(round.next_turn) = {0, admits ? 0 : turn.announced};
        if (rank < turn.queued >> 16) finish_event(work, rank, member);
        member.trial.tick = QueuedTrial::kNone;
        return rank >= round.first_held && open_round(work, round, rank, member);
      });
      if (tied) [[unlikely]]
        break_ties(team, work);
      team.each([&](int rank, Member& member) {
        if ((rank | 31) >= round.first_held) close_round(work, round, member);
        if (admits && member.duty < end_of_duties) announce(work, round, member);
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
    /// The members from these on hold trials, and draw new ones.
    int first_held = 0;
    int first_new = 0;
    /// Where the Turn lies that this round leaves for the next.
    int next_turn = sizeof(Board::Turn);
  };

  ISOBIT_INLINE static Queue& queue(const TileWork& work) { return *work.array<Queue>(0); }

  template <class Team>
  ISOBIT_INLINE static void prepare(Team& team, const TileWork& work) {
    const Patches patches(work.job.tiling, work.tile, work.job.dynamics.patch_bits);
    team.each([&](int rank, Member& member) {
      if (rank < patches.count()) queue(work).set_patch(work.job.tiling, rank, patches[rank]);
      const int slot = rank / patches.count();
      const std::uint32_t duty = slot << ticket::kSlotShift | rank % patches.count() << ticket::kPatchShift;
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

  ISOBIT_INLINE static void finish_event(const TileWork& work, int rank, Member& member) {
    const QueuedTrial event = queue(work).trials[kMostTeam - 1 - rank];
    work.finish<kShape>(PlainSites{work.sites() + event.offset()}, event.process(), event.tick, event.dice(),
                        event.tick & ~kUnknown, event.in_core(), member);
    // This tells the compiler that their registers were free in the meantime.
    member.trial = {};
    member.note = 0;
    member.stake = {};
  }

  // Returns whether the member's trial met another of the very same tick.
  ISOBIT_INLINE static bool open_round(const TileWork& work, const Round& round, int rank, Member& member) {
    const Queue& shared = queue(work);
    if (rank >= round.first_new) {
      shared.template draw<kShape>(work, shared.tickets[rank - round.first_new], member.trial, member.note,
                                   member);
    } else {
      member.trial = shared.trials[rank - round.first_held];
      member.note = shared.notes[rank - round.first_held];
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

  ISOBIT_INLINE static void announce(const TileWork& work, const Round& round, Member& member) {
    constexpr int kAtOnce = 5;
    Queue& shared = queue(work);
    const int count = trial_count(work.job.dynamics.random, shared.patches[ticket::patch(member.duty)].number,
                                  work.window.slot(ticket::slot(member.duty)));
    const int first = team_add_each(&work.array<Board::Turn>(round.next_turn)->announced, count);
    const int fitting = smaller(count, kMostTeam - first);
    ISOBIT_KEEP_LOOP
    for (int done = 0; done < fitting; done += kAtOnce) {
      for (int more = 0; more < kAtOnce; ++more) {
        if (more < fitting - done) shared.tickets[first + done + more] = member.duty + done + more;
      }
    }
    member.duty += work.job.room.slots_per_round << ticket::kSlotShift;
  }
};

}  // namespace isobit::surface
