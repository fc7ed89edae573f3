#pragma once

#include "isobit/surface/events/kernel/tables.hpp"

// A *team* is the threads that do one run. It has
//  - `share(count, work)`, which deals out `work(index)`, each index always to the same member;
//  - `wait()`, after which all members see what any has written, and `leads()`, true for one of them;
//  - `tally(counter)`, which adds 1, and `dice(random, draw)`, which is Dice::of.
// The teams of one in cpu.cpp show what else each way of choosing asks for.
namespace isobit::surface::events {

/// The work must not write what a member may still be reading, since that has not been waited for.
template <class Team, class Work>
ISOBIT_INLINE void each(const Team& team, Index count, const Work& work) {
  team.share(count, work);
  team.wait();
}

template <class Team, class Work>
ISOBIT_INLINE void once(const Team& team, const Work& work) {
  team.wait();
  if (team.leads()) work();
  team.wait();
}

}  // namespace isobit::surface::events
