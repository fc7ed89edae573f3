#include "isobit/surface/observing/surveys.hpp"

#include <algorithm>
#include <atomic>

#include "isobit/compute/tasks.hpp"
#include "isobit/surface/tiles/tiling.hpp"

namespace isobit::surface {

void for_each_row(const Portion& portion, const Device& host,
                  const std::function<void(std::int64_t, int)>& visit) {
  constexpr int kSitesPerTask = 1 << 16;
  const std::int64_t rows = portion.rows();
  const std::int64_t at_once = pieces(kSitesPerTask, portion.sites().layout().row_sites());
  for_each_task(host, pieces(rows, at_once), [&](std::int64_t task, int worker) {
    for (std::int64_t row = task * at_once; row < std::min(rows, (task + 1) * at_once); ++row)
      visit(portion.first_row() + row, worker);
  });
}

std::vector<std::int64_t> count_pairs(const Portion& portion, int species, int site, const Place& other,
                                      const Device& host) {
  // Neighbouring cells count in different copies, or each would wait for the one before.
  constexpr int kCopies = 4;
  const Sites& sites = portion.sites();
  const Lattice& lattice = sites.lattice();
  const int per_cell = lattice.sites_per_cell();
  const int width = lattice.size[0];
  const int first_x = portion.first_x();
  const int end_x = first_x + portion.width();
  const int kinds = species * species;
  const std::size_t per_worker = kCopies * kinds + 16;
  std::vector<std::int64_t> counts(host.threads() * per_worker);
  for_each_row(portion, host, [&](std::int64_t row, int worker) {
    const State* own = sites.row(row) + site;
    const State* far =
        sites.find({sites.first_cell(row) + Cell{0, other.cell[1], other.cell[2]}, other.site});
    if (far == nullptr) return;
    std::int64_t* mine = &counts[worker * per_worker];
    for (int x = first_x; x < end_x; ++x) {
      const int far_x = wrap(x + other.cell[0], width, lattice.periodic[0]);
      if (far_x >= 0)
        ++mine[(own[x * per_cell] * species + far[far_x * per_cell]) * kCopies + (x & (kCopies - 1))];
    }
  });
  std::vector<std::int64_t> pairs(kinds);
  for (int worker = 0; worker < host.threads(); ++worker) {
    for (int index = 0; index < kCopies * kinds; ++index)
      pairs[index / kCopies] += counts[worker * per_worker + index];
  }
  portion.share().ranks().sum(std::span(pairs));
  return pairs;
}

Census take_census(const Model& model, const Portion& portion, const Device& host) {
  const int species = model.species_count();
  Census census(model.census_size());
  for (int site = 0; site < model.lattice.sites_per_cell(); ++site) {
    const std::vector<std::int64_t> with_itself = count_pairs(portion, species, site, {{}, site}, host);
    for (int state = 0; state < species; ++state)
      census[model.census_index(site, state)] += with_itself[state * (species + 1)];
  }
  return census;
}

bool census_allows(const Model& model, const Census& census, const std::vector<Term>& terms) {
  return std::ranges::all_of(
      terms, [&](const Term& term) { return census[model.census_index(term.place.site, term.before)] > 0; });
}

bool can_react(const System& system, const Census& census, const Portion& portion, const Device& host) {
  std::atomic<bool> found = false;
  for (const Process& process : system.program.processes) {
    if (found || !census_allows(system.model, census, process.change.terms)) continue;
    for_each_row(portion, host, [&](std::int64_t row, int /*worker*/) {
      if (found) return;
      for_each_match(portion.sites(), row, portion.first_x(), portion.width(), process.change.terms,
                     [&](const Cell& /*cell*/) { found = true; });
    });
  }
  return portion.share().ranks().any(found);
}

int reach_of(const Lattice& lattice, const std::vector<Term>& terms) {
  int reach = 0;
  for (const Term& term : terms) reach = std::max(reach, std::abs(term.place.cell[lattice.axes - 1]));
  return reach;
}

double lattice_energy(const Model& model, const Portion& portion, const Device& host) {
  std::vector<const Figure*> figures;
  int reach = 0;
  for (const Cluster& cluster : model.clusters) {
    for (const Figure& figure : cluster.figures) {
      figures.push_back(&figure);
      reach = std::max(reach, reach_of(model.lattice, figure.terms));
    }
  }
  std::vector<std::int64_t> counts(figures.size());
  portion.with_margin(reach, [&](const Portion& wide) {
    for_each_row(wide, host, [&](std::int64_t row, int /*worker*/) {
      for (std::size_t index = 0; index < figures.size(); ++index) {
        std::int64_t in_row = 0;
        for_each_match(wide.sites(), row, wide.first_x(), wide.width(), figures[index]->terms,
                       [&](const Cell& /*cell*/) { ++in_row; });
        std::atomic_ref(counts[index]) += in_row;
      }
    });
  });
  portion.share().ranks().sum(std::span(counts));
  double energy = 0;
  for (std::size_t index = 0; index < figures.size(); ++index)
    energy += figures[index]->energy * static_cast<double>(counts[index]);
  return energy;
}

}  // namespace isobit::surface
