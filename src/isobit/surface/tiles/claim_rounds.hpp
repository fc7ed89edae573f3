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
///
/// Rounds come in spells. Before each, the claims are cleared, and the trials of all its slots are counted.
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
    /// kNoTrial if it holds none.
    std::uint32_t claim = 0;
    typename Claims::Stake stake;
    /// The ticket after the last of the patch and slot that it announces next.
    std::uint32_t duty = 0;
  };

  template <class Team>
  ISOBIT_INLINE const State* operator()(Team& team, const TileWork& work) const {
    prepare(team, work);
    const std::uint32_t first_tag = spell(work) * work.window.end;
    for (Round round;;) {
      begin_spell(team, work, round);
      round.tag = first_tag;
      ISOBIT_SHORT_LOOP
      do {
        round.tag -= work.window.end;
        if (!run_round(team, work, round)) return work.sites();
      } while (round.tag != 0);
    }
  }

 private:
  static constexpr std::uint32_t kNoDuty = 1U << 30;
  // No claim is as high as these.
  static constexpr std::uint32_t kNoTrial = ~0U;
  static constexpr std::uint32_t kMustWait = kNoTrial - 1;

  static constexpr int kTagSlots = (1 << (32 - kTimeBits)) - 1;

  struct Round {
    /// A claim is a trial's tick plus this, which falls from round to round, so old claims need no release.
    std::uint32_t tag = 0;
    /// How many slots have been announced, and how many had been when the spell began.
    int announced = 0;
    int before_spell = 0;
    /// The members from these on hold trials, and draw new ones.
    int first_held = 0;
    int first_new = 0;
    /// Where the Turn lies that this round leaves for the next.
    int next_turn = 0;
  };

  ISOBIT_INLINE static Queue& queue(const TileWork& work) { return *work.array<Queue>(0); }
  ISOBIT_INLINE static int spell(const TileWork& work) {
    return smaller(work.job.room.longest_spell, kTagSlots / work.window.slots());
  }

  template <class Team>
  ISOBIT_INLINE static void prepare(Team& team, const TileWork& work) {
    const Room& room = work.job.room;
    team.each([&](int rank, Member& /*member*/) {
      if (rank >= room.patches) return;
      const Patches patches(work.job.tiling, work.tile, work.job.dynamics.patch_bits);
      if (rank == 0) queue(work).patch_count = patches.count();
      if (rank < patches.count()) queue(work).set_patch(work.job, rank, patches[rank]);
    });
    team.each([&](int rank, Member& member) {
      const int slot = rank / queue(work).patch_count;
      const int patch = rank % queue(work).patch_count;
      const bool has_duty = slot < room.slots_per_round * spell(work);
      member.duty = has_duty ? slot << ticket::kSlotShift | patch << ticket::kPatchShift : kNoDuty;
    });
  }

  template <class Team>
  ISOBIT_INLINE static void begin_spell(Team& team, const TileWork& work, Round& round) {
    struct alignas(16) Four {
      std::uint32_t claims[4];
    };
    team.each([&](int rank, Member& member) {
      ISOBIT_SHORT_LOOP
      for (int index = rank; 4 * index < work.job.room.claim_count; index += team.size()) {
        work.array<Four>(work.job.room.claims)[index] = {~0U, ~0U, ~0U, ~0U};
      }
      member.duty +=
          ((round.announced - round.before_spell) << ticket::kSlotShift) - ticket::index(member.duty);
      const std::uint32_t slot = ticket::slot(member.duty);
      if (static_cast<int>(slot) >= work.window.slots()) return;
      member.duty +=
          trial_count(work.job.dynamics.random, queue(work).patches[ticket::patch(member.duty)].number,
                      work.window.slot(slot));
    });
    round.before_spell = round.announced;
  }

  // Returns false if there was nothing left to do.
  template <class Team>
  ISOBIT_INLINE static bool run_round(Team& team, const TileWork& work, Round& round) {
    const Board::Turn turn = *work.array<Board::Turn>(round.next_turn);
    round.next_turn ^= sizeof(Board::Turn);
    round.first_new = team.size() - turn.announced;
    round.first_held = round.first_new - (turn.queued & 0xFFFF);
    int batch = work.job.room.slots_per_round;
    int deferred = 0;
    if (!is_within(round.first_held, 0, team.size())) [[unlikely]] {
      if (round.first_held < 0) {
        batch = 0;
        deferred = turn.announced;
        round.first_new += deferred;
        round.first_held += deferred;
      }
      if (turn.queued == 0 && (deferred > 0 || round.announced >= work.window.slots())) {
        // A single batch may have more trials than the team has members.
        if (deferred > 0) team.each([&](int /*rank*/, Member& /*member*/) { work.fail(); });
        return false;
      }
    }
    const bool tied = team.any([&](int rank, Member& member) {
      if (rank == 0) *work.array<Board::Turn>(round.next_turn) = {0, deferred};
      if (rank < turn.queued >> 16) finish_event(work, rank, member);
      member.claim = kNoTrial;
      return rank >= round.first_held && open_round(work, round, rank, member);
    });
    if (tied) [[unlikely]]
      break_ties(team, work);
    team.each([&](int rank, Member& member) {
      if (rank >= (round.first_held & ~31)) close_round(work, round, member);
      if (is_within(member.duty, round.announced << ticket::kSlotShift, batch << ticket::kSlotShift))
        announce(work, round, member.duty);
    });
    round.announced += batch;
    return true;
  }

  ISOBIT_INLINE static void finish_event(const TileWork& work, int rank, Member& member) {
    const QueuedTrial event = queue(work).trials[rank];
    work.finish<kShape>(PlainSites{work.array<State>(event.offset())}, event.process(), event.tick,
                        event.dice(), event.tick >> kTimeBits, event.in_core());
    // This tells the compiler that their registers were free in the meantime.
    member.trial = {};
    member.note = 0;
    member.stake = {};
  }

  // Returns whether the member's trial met another of the very same tick.
  ISOBIT_INLINE static bool open_round(const TileWork& work, const Round& round, int rank, Member& member) {
    const Queue& shared = queue(work);
    if (rank < round.first_new) {
      member.trial = shared.trials[kMostTeam - 1 + round.first_held - rank];
      member.note = shared.notes[rank - round.first_held];
    } else if (!shared.template draw<kShape>(work, shared.tickets[rank - round.first_new], member.trial,
                                             member.note)) {
      return false;
    }
    member.claim = round.tag + member.trial.tick;
    return Claims::stake(work, member.trial, member.note, member.claim, member.stake);
  }

  // Trials of one tick all hold their claims. Each but the first by patch and index is marked to wait.
  template <class Team>
  ISOBIT_INLINE static void break_ties(Team& team, const TileWork& work) {
    Queue& shared = queue(work);
    const int size = team.size();
    team.each([&](int rank, Member& member) {
      shared.trials[rank] = {member.claim, 0, ticket::index(member.note),
                             shared.patches[ticket::patch(member.note)].number};
    });
    team.each([&](int rank, Member& member) {
      const QueuedTrial own = shared.trials[rank];
      if (own.tick == kNoTrial) return;
      ISOBIT_SHORT_LOOP
      for (int other = 0; other < size; ++other) {
        if (shared.trials[other].tick == own.tick && shared.trials[other].dice() < own.dice())
          member.claim = kMustWait;
      }
    });
  }

  ISOBIT_INLINE static void close_round(const TileWork& work, const Round& round, Member& member) {
    QueuedTrial& trial = member.trial;
    std::uint32_t lost = 0;
    std::uint32_t ends = 1;
    if (member.claim != kNoTrial) {
      const Look look =
          work.rules<kShape>().look(PlainSites{work.array<State>(trial.offset())}, trial.process());
      lost = Claims::lost(work, trial, member.stake, member.claim, look);
      ends = look.may_fit() ? lost : 1;
      if (lost == 0) {
        trial.tick = (trial.tick & ~0xFFU) | look.seen();
        member.trials += trial.in_core() ? 1 : 0;
      }
    }
    Queue& shared = queue(work);
    const int place = team_join(&work.array<Board::Turn>(round.next_turn)->queued, lost != 0, ends == 0);
    if (lost != 0 || ends == 0) shared.trials[lost != 0 ? kMostTeam - 1 - place : place] = trial;
    if (lost != 0) shared.notes[place] = member.note;
  }

  ISOBIT_INLINE static void announce(const TileWork& work, const Round& round, std::uint32_t duty) {
    constexpr int kAtOnce = 5;
    const auto count = static_cast<int>(ticket::index(duty));
    const int first = team_add_each(&work.array<Board::Turn>(round.next_turn)->announced, count);
    // Such a batch is never drawn.
    if (first + count > kMostTeam) return;
    std::uint32_t* place = queue(work).tickets + first;
    ISOBIT_SHORT_LOOP
    for (int left = count; left > 0; left -= kAtOnce, place += kAtOnce) {
      for (int more = 0; more < kAtOnce; ++more) {
        if (more < left) place[more] = duty - left + more;
      }
    }
  }
};

}  // namespace isobit::surface
