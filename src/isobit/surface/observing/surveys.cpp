#include "isobit/surface/observing/surveys.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "isobit/compute/tasks.hpp"
#include "isobit/surface/tiles/tiling.hpp"

namespace isobit::surface {
namespace {

/// A state, or a pair of them.
using Kind = std::uint16_t;

// Calls `visit(done, states, length)` for the parts of `count` cells along x that lie together in memory.
// Those beyond a closed edge are left out.
template <class Visit>
void for_each_stretch(const Sites& sites, const Place& first, int count, const Visit& visit) {
  const Lattice& lattice = sites.lattice();
  const State* row = sites.find({{0, first.cell[1], first.cell[2]}, first.site});
  for (int done = 0; row != nullptr && done < count;) {
    const int x = wrap(first.cell[0] + done, lattice.size[0], lattice.periodic[0]);
    const int length = x < 0 ? 1 : std::min(count - done, lattice.size[0] - x);
    if (x >= 0) visit(done, row + std::int64_t{x} * lattice.sites_per_cell(), length);
    done += length;
  }
}

// Neighbouring cells count in different copies, or each would wait for the one before.
constexpr int kCopies = 4;

void add_kinds(std::span<const Kind> found, int kinds, std::int64_t* counts) {
  // Comparing whole vectors with each kind in turn is quicker up to here.
  constexpr int kFewKinds = 25;
  if (kinds > kFewKinds || std::ssize(found) < 2 * kFewKinds) {
    for (std::size_t at = 0; at < found.size(); ++at)
      ++counts[std::size_t{found[at]} * kCopies + at % kCopies];
    return;
  }
  for (Kind kind = 0; kind < static_cast<Kind>(kinds); ++kind) {
    std::uint16_t count = 0;
    for (const Kind one : found) count += one == kind ? 1 : 0;
    counts[std::size_t{kind} * kCopies] += count;
  }
}

// `list(first, count, kinds)` writes the kinds of those of `count` cells that have one, and returns how many.
template <class List>
std::vector<std::int64_t> count_kinds(const Portion& portion, int kinds, const Device& host,
                                      const List& list) {
  const std::size_t per_worker = kCopies * kinds + 16;
  std::vector<std::int64_t> counts(host.threads() * per_worker);
  for_each_row(portion, host, [&](std::int64_t row, int worker) {
    std::array<Kind, kCellsAtOnce> found;
    for (int done = 0; done < portion.width(); done += kCellsAtOnce) {
      const Cell first = portion.sites().first_cell(row) + Cell{portion.first_x() + done, 0, 0};
      const int count = list(first, std::min(kCellsAtOnce, portion.width() - done), found.data());
      add_kinds(std::span(found).first(count), kinds, &counts[worker * per_worker]);
    }
  });
  std::vector<std::int64_t> totals(kinds);
  for (int worker = 0; worker < host.threads(); ++worker) {
    for (int index = 0; index < kCopies * kinds; ++index)
      totals[index / kCopies] += counts[worker * per_worker + index];
  }
  portion.share().ranks().sum(std::span(totals));
  return totals;
}

}  // namespace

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

// A term at a time and without branches, which a disordered lattice would defeat.
int find_matches(const Sites& sites, const Cell& first, int count, const std::vector<Term>& terms,
                 int* found) {
  const std::int64_t per_cell = sites.layout().sites_per_cell;
  std::array<std::uint8_t, kCellsAtOnce> fits;
  std::fill_n(fits.begin(), count, 0);
  // Each cell counts the terms that it has met so far.
  std::uint8_t met = 0;
  for (const Term& term : terms) {
    const State wanted = term.before;
    for_each_stretch(sites, term.place.moved(first), count, [&](int done, const State* states, int length) {
      std::uint8_t* __restrict own = &fits[done];
      for (int at = 0; at < length; ++at) own[at] += (own[at] == met) & (states[at * per_cell] == wanted);
    });
    if (std::memchr(fits.data(), ++met, count) == nullptr) return 0;
  }
  int matches = 0;
  for (int at = 0; at < count; ++at) {
    found[matches] = first[0] + at;
    matches += fits[at] == met ? 1 : 0;
  }
  return matches;
}

std::vector<std::int64_t> count_pairs(const Portion& portion, int species, int site, const Place& other,
                                      const Device& host) {
  const Sites& sites = portion.sites();
  const std::int64_t per_cell = sites.layout().sites_per_cell;
  return count_kinds(portion, species * species, host, [&](const Cell& first, int count, Kind* kinds) {
    const State* own = sites.find({first, site});
    int pairs = 0;
    for_each_stretch(sites, other.moved(first), count, [&](int done, const State* far, int length) {
      const State* near = own + done * per_cell;
      Kind* __restrict listed = kinds + pairs;
      for (int at = 0; at < length; ++at) listed[at] = near[at * per_cell] * species + far[at * per_cell];
      pairs += length;
    });
    return pairs;
  });
}

Census take_census(const Model& model, const Portion& portion, const Device& host) {
  const int species = model.species_count();
  const std::int64_t per_cell = model.lattice.sites_per_cell();
  Census census(model.census_size());
  for (int site = 0; site < per_cell; ++site) {
    const std::vector<std::int64_t> counts =
        count_kinds(portion, species, host, [&](const Cell& first, int count, Kind* __restrict kinds) {
          const State* states = portion.sites().find({first, site});
          for (int at = 0; at < count; ++at) kinds[at] = states[at * per_cell];
          return count;
        });
    for (int state = 0; state < species; ++state) census[model.census_index(site, state)] += counts[state];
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
