#pragma once

#include <functional>
#include <vector>

#include "isobit/surface/observing/start.hpp"

// Counts over a whole lattice on the host. All are whole numbers, so threads cannot change them.
namespace isobit::surface {

/// Calls `visit(row, worker)` for each row of the lattice, on the host's threads.
void for_each_row(const Sites& sites, const Device& host,
                  const std::function<void(std::int64_t, int)>& visit);

/// Calls `visit(cell)` for each cell of a row at which terms match. The first term is in cell 0.
template <class Visit>
void for_each_match(const Sites& sites, std::int64_t row, const std::vector<Term>& terms,
                    const Visit& visit) {
  const State* first = sites.row(row) + terms[0].place.site;
  for (Cell cell = sites.first_cell(row); cell[0] < sites.layout().size[0]; ++cell[0]) {
    if (first[cell[0] * sites.layout().sites_per_cell] == terms[0].before && sites.match(terms, cell))
      visit(cell);
  }
}

Census take_census(const Model& model, const Sites& sites, const Device& host);

/// False if the terms need a species that is on no site of the right type.
bool census_allows(const Model& model, const Census& census, const std::vector<Term>& terms);

/// Whether any process fits anywhere.
bool can_react(const System& system, const Census& census, const Sites& sites, const Device& host);

/// How many cells hold each two states at `site` and at `other`: [state * species + other state].
std::vector<std::int64_t> count_pairs(const Sites& sites, int species, int site, const Place& other,
                                      const Device& host);

}  // namespace isobit::surface
