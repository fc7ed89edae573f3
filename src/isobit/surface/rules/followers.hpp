#pragma once

#include <vector>

#include "isobit/surface/rules/program.hpp"

namespace isobit::surface {

/// Calls `visit(spot)` for each instant reaction that needs a state that `terms`, counted from `cell`, bring
/// about. A spot may come more than once.
template <class Visit>
void for_each_woken(const std::vector<Change>& instants, const std::vector<Term>& terms, const Cell& cell,
                    const Visit& visit) {
  for (const Term& written : terms) {
    if (!written.changes()) continue;
    for (int instant = 0; instant < std::ssize(instants); ++instant) {
      for (const Term& needed : instants[instant].terms) {
        if (needed.place.site != written.place.site || needed.before != written.after) continue;
        visit(Spot{cell + written.place.cell - needed.place.cell, instant});
      }
    }
  }
}

/// Whether `first` leaves a site in a state that `second` cannot use.
bool rules_out(const std::vector<Term>& first, const std::vector<Term>& second);

/// Lists the instant reactions that may follow a process. False if they are too many or can go round in
/// circles.
bool find_followers(const std::vector<Change>& instants, Process& process);

/// Throws InputError if `instant` comes after so many others in a row that they cannot be meant to end.
void require_end_of_chain(const Model& model, const Program& program, const Change& instant,
                          std::int64_t length);

}  // namespace isobit::surface
