#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <vector>

#include "isobit/surface/engines/engine.hpp"
#include "isobit/surface/engines/trajectory.hpp"

// Counts over a whole lattice on the host, which take every rank. All are whole numbers, so neither threads
// nor ranks can change them.
namespace isobit::surface {

/// Calls `visit(row, worker)` for each of a portion's own rows, on the host's threads.
void for_each_row(const Portion& portion, const Device& host,
                  const std::function<void(std::int64_t, int)>& visit);

inline constexpr int kCellsAtOnce = 2048;

/// Lists the x of those cells at which terms match, among up to so many of a row from `first`. Returns how
/// many.
int find_matches(const Sites& sites, const Cell& first, int count, const std::vector<Term>& terms,
                 int* found);

/// Calls `visit(cell)` for each of `width` cells of a row, from `first_x`, at which terms match.
template <class Visit>
void for_each_match(const Sites& sites, std::int64_t row, int first_x, int width,
                    const std::vector<Term>& terms, const Visit& visit) {
  std::array<int, kCellsAtOnce> found;
  for (int x = first_x; x < first_x + width; x += kCellsAtOnce) {
    Cell cell = sites.first_cell(row) + Cell{x, 0, 0};
    const int count =
        find_matches(sites, cell, std::min(kCellsAtOnce, first_x + width - x), terms, found.data());
    for (const int match : std::span(found).first(count)) {
      cell[0] = match;
      visit(cell);
    }
  }
}

/// How many cells from the first the others lie along the lattice's last axis.
int reach_of(const Lattice& lattice, const std::vector<Term>& terms);

Census take_census(const Model& model, const Portion& portion, const Device& host);

/// False if the terms need a species that is on no site of the right type.
bool census_allows(const Model& model, const Census& census, const std::vector<Term>& terms);

/// Whether any process fits anywhere. The margin holds all that a trial reads.
bool can_react(const System& system, const Census& census, const Portion& portion, const Device& host);

/// The energy of all clusters, for a model without poses.
double lattice_energy(const Model& model, const Portion& portion, const Device& host);

/// How many cells hold each two states at `site` and at `other`: [state * species + other state]. The margin
/// reaches as far as `other`.
std::vector<std::int64_t> count_pairs(const Portion& portion, int species, int site, const Place& other,
                                      const Device& host);

}  // namespace isobit::surface
