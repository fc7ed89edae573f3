#include "isobit/surface/rules/followers.hpp"

#include <algorithm>

#include "isobit/surface/model/pattern.hpp"
#include "isobit/surface/model/refusals.hpp"

namespace isobit::surface {
namespace {

std::vector<Follower> woken_by(const std::vector<Change>& instants, const Change& change) {
  std::vector<Follower> woken;
  for_each_woken(instants, change.terms, {}, [&](const Spot& spot) {
    const Change& instant = instants[spot.instant];
    const Change placed{seen_from(instant.terms, Cell{} - spot.cell), instant.counter};
    if (!rules_out(change.terms, placed.terms)) woken.push_back({spot, placed});
  });
  return woken;
}

bool has_cycle(const std::vector<Follower>& followers) {
  std::uint32_t chains_from = ~0U;  // the followers that start a chain of the length reached
  for (std::size_t length = 0; length <= followers.size(); ++length) {
    std::uint32_t longer = 0;
    for (std::size_t index = 0; index < followers.size(); ++index) {
      if ((followers[index].wakes & chains_from) != 0) longer |= 1U << index;
    }
    chains_from = longer;
  }
  return chains_from != 0;
}

}  // namespace

bool rules_out(const std::vector<Term>& first, const std::vector<Term>& second) {
  return std::ranges::any_of(first, [&](const Term& left) {
    const auto needed = std::ranges::find(second, left.place, &Term::place);
    return needed != second.end() && needed->before != left.after;
  });
}

void require_end_of_chain(const Model& model, const Program& program, const Change& instant,
                          std::int64_t length) {
  if (length >= longest_chain(model.lattice.site_count()))
    refuse(model.reactions[program.counters[instant.counter].reaction], kEndlessChain);
}

bool find_followers(const std::vector<Change>& instants, Process& process) {
  std::vector<Follower>& followers = process.followers;
  const auto find = [&](const Spot& spot) { return std::ranges::find(followers, spot, &Follower::spot); };
  for (std::size_t done = 0; done <= followers.size(); ++done) {
    for (const Follower& woken :
         woken_by(instants, done == 0 ? process.change : followers[done - 1].change)) {
      if (find(woken.spot) == followers.end()) followers.push_back(woken);
    }
    if (followers.size() > kMostFollowers) return false;
  }
  std::ranges::sort(followers, {}, &Follower::spot);
  for (Follower& follower : followers) {
    for (const Follower& woken : woken_by(instants, follower.change)) {
      follower.wakes |= 1U << (find(woken.spot) - followers.begin());
    }
    for (std::size_t other = 0; other < followers.size(); ++other) {
      if (rules_out(follower.change.terms, followers[other].change.terms)) follower.ends |= 1U << other;
    }
  }
  return !has_cycle(followers);
}

}  // namespace isobit::surface
