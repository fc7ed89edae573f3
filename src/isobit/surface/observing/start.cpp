#include "isobit/surface/observing/start.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "isobit/surface/observing/surveys.hpp"
#include "isobit/surface/rules/followers.hpp"

namespace isobit::surface {
namespace {

// A random order of the numbers below `size` that can be read at any place: a Feistel network on the next
// power of two, applied until the result is in range.
class Shuffle {
 public:
  Shuffle(std::uint64_t size, const Random& random, std::uint64_t use) : size_(size) {
    const int bits = std::max(static_cast<int>(std::bit_width(size - 1)), 6);
    low_bits_ = bits / 2;
    high_bits_ = bits - low_bits_;
    for (std::uint32_t round = 0; round < keys_.size(); ++round) {
      const PhiloxWords words = random.words(Purpose::kStart, use, round, 0);
      keys_[round] = std::uint64_t{words.a} << 32 | words.b;
    }
  }

  std::uint64_t operator[](std::uint64_t number) const {
    do {
      std::uint64_t high = number >> low_bits_;
      std::uint64_t low = number ^ high << low_bits_;
      for (std::size_t round = 0; round < keys_.size(); round += 2) {
        high ^= mixed(low ^ keys_[round]) >> (64 - high_bits_);
        low ^= mixed(high ^ keys_[round + 1]) >> (64 - low_bits_);
      }
      number = high << low_bits_ | low;
    } while (number >= size_);
    return number;
  }

 private:
  static std::uint64_t mixed(std::uint64_t word) {
    word *= 0xBF58476D1CE4E5B9;
    return (word ^ word >> 29) * 0x94D049BB133111EB;
  }

  std::uint64_t size_;
  int low_bits_;
  int high_bits_;
  std::array<std::uint64_t, 6> keys_{};
};

// Each species gets its share of a type's sites to the nearest whole number.
void scatter(const System& system, const Start& start, int type, const Sites& sites, const Device& host) {
  const Lattice& lattice = system.model.lattice;
  const std::int64_t count = lattice.site_count(type);
  std::vector<std::int64_t> ends;
  double total = 0;
  for (int state = 1; state < system.model.species_count(); ++state) {
    total += start.coverages[type * system.model.species_count() + state];
    ends.push_back(std::min<std::int64_t>(count, std::llround(total * static_cast<double>(count))));
  }
  const bool is_uniform =
      std::ranges::all_of(ends, [&](std::int64_t end) { return end == 0 || end == count; });
  const Shuffle shuffle(count, system.dynamics.random, type);
  for_each_row(sites, host, [&](std::int64_t row, int /*worker*/) {
    std::int64_t number = count / sites.layout().rows() * row;
    State* state = sites.row(row);
    for (int x = 0; x < lattice.size[0]; ++x) {
      for (const UnitSite& site : lattice.sites) {
        if (site.type == type) {
          const auto rank = static_cast<std::int64_t>(is_uniform ? 0 : shuffle[number++]);
          const auto passed = std::ranges::count_if(ends, [&](std::int64_t end) { return end <= rank; });
          *state = passed == std::ssize(ends) ? kEmpty : static_cast<State>(passed + 1);
        }
        ++state;
      }
    }
  });
}

// Passes through all instant reactions that match, in a random order, until none is left.
void settle(const System& system, const Sites& sites) {
  const std::vector<Change>& instants = system.program.instants;
  std::vector<Spot> spots;
  for (std::int64_t row = 0; row < sites.layout().rows(); ++row) {
    for (int instant = 0; instant < std::ssize(instants); ++instant) {
      for_each_match(sites, row, instants[instant].terms,
                     [&](const Cell& cell) { spots.push_back({cell, instant}); });
    }
  }
  std::int64_t chain = 0;
  for (std::uint64_t pass = system.model.lattice.site_types.size(); !spots.empty(); ++pass) {
    const Shuffle shuffle(spots.size(), system.dynamics.random, pass);
    std::vector<Spot> woken;
    for (std::size_t index = 0; index < spots.size(); ++index) {
      const Spot& spot = spots[shuffle[index]];
      const Change& change = instants[spot.instant];
      if (!sites.match(change.terms, spot.cell)) continue;
      require_end_of_chain(system.model, system.program, change, chain++);
      sites.write(change.terms, spot.cell);
      for_each_woken(instants, change.terms, spot.cell, [&](const Spot& next) {
        if (const auto cell = sites.lattice().wrapped(next.cell)) woken.push_back({*cell, next.instant});
      });
    }
    std::ranges::sort(woken);
    spots.assign(woken.begin(), std::unique(woken.begin(), woken.end()));
  }
}

bool may_settle(const System& system, const Census& census) {
  return std::ranges::any_of(system.program.instants, [&](const Change& instant) {
    return census_allows(system.model, census, instant.terms);
  });
}

}  // namespace

double settling_bytes(const System& system, const Start& start) {
  const Model& model = system.model;
  double per_cell = 0;
  for (const Change& instant : system.program.instants) {
    double chance = 1;
    for (const Term& term : instant.terms) {
      if (term.before != kEmpty) chance *= start.coverages[model.census_index(term.place.site, term.before)];
    }
    per_cell += chance;
  }
  return 2 * sizeof(Spot) * per_cell * static_cast<double>(model.lattice.cell_count());
}

FirstState first_state(const System& system, const Start& start, const Device& device) {
  const Model& model = system.model;
  const auto types = static_cast<int>(model.lattice.site_types.size());
  FirstState first{.census = Census(model.census_size())};
  for (int type = 0; type < types; ++type)
    first.census[type * model.species_count()] = model.lattice.site_count(type);
  const bool has_coverage = std::ranges::max(start.coverages) > 0;
  if (!has_coverage && !start.result && !may_settle(system, first.census)) return first;

  const Device host = device.host();
  first.states = Buffer<State>(host, Layout(model.lattice).bytes());
  const Sites sites(model.lattice, first.states.data());
  if (start.result) load_earlier_result(*start.result, sites);
  for (int type = 0; has_coverage && type < types; ++type) scatter(system, start, type, sites, host);
  first.census = take_census(model, sites, host);
  if (may_settle(system, first.census)) {
    settle(system, sites);
    first.census = take_census(model, sites, host);
  }
  return first;
}

}  // namespace isobit::surface
