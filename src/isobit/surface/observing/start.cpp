#include "isobit/surface/observing/start.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "isobit/surface/model/seeds.hpp"
#include "isobit/surface/observing/settling.hpp"
#include "isobit/surface/observing/surveys.hpp"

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
void scatter(const Model& model, const Start& start, int type, const Random& random, const Portion& portion,
             const Device& host) {
  const Lattice& lattice = model.lattice;
  const std::int64_t count = lattice.site_count(type);
  std::vector<std::int64_t> ends;
  double total = 0;
  for (int state = 1; state < model.species_count(); ++state) {
    total += start.coverages[type * model.species_count() + state];
    ends.push_back(std::min<std::int64_t>(count, std::llround(total * static_cast<double>(count))));
  }
  const bool is_uniform =
      std::ranges::all_of(ends, [&](std::int64_t end) { return end == 0 || end == count; });
  const Shuffle shuffle(count, random, type);
  const std::int64_t first_cell = portion.first_site() / lattice.sites_per_cell();
  for_each_row(portion, host, [&](std::int64_t row, int /*worker*/) {
    std::int64_t number = count / lattice.cell_count() * (first_cell + row * portion.width());
    State* state = portion.sites().row(row);
    for (int x = 0; x < portion.width(); ++x) {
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

bool may_settle(const System& system, const Census& census) {
  return std::ranges::any_of(system.program.instants, [&](const Change& instant) {
    return census_allows(system.model, census, instant.terms);
  });
}

}  // namespace

Buffer<State> starting_states(const Model& model, const Start& start, const Random& random,
                              const Device& device) {
  const bool has_coverage = std::ranges::max(start.coverages) > 0;
  if (!has_coverage && !start.result && !start.array && !start.carried) return {};
  const Share share(model.lattice, device.ranks());
  Buffer<State> states(device.host(), share.layout().bytes());
  const Portion portion(share, states.data());
  if (start.result) load_earlier_result(*start.result, portion);
  if (start.array) start.array->load(model, portion, device.host());
  if (start.carried) portion.put(0, start.carried->states);
  for (int type = 0; has_coverage && type < std::ssize(model.lattice.site_types); ++type)
    scatter(model, start, type, random, portion, device.host());
  return states;
}

FirstState first_state(const System& system, const Start& start, const Device& device) {
  const Model& model = system.model;
  FirstState first{starting_states(model, start, system.dynamics.random, device),
                   Census(model.census_size())};
  for (int type = 0; type < std::ssize(model.lattice.site_types); ++type)
    first.census[type * model.species_count()] = model.lattice.site_count(type);
  if (first.states.size() == 0 && !model.has_seeds() && !may_settle(system, first.census)) return first;

  const Device host = device.host();
  const Share share(model.lattice, device.ranks());
  if (first.states.size() == 0) first.states = Buffer<State>(host, share.layout().bytes());
  const Portion portion(share, first.states.data());
  if (model.has_seeds()) sow(model, system.dynamics.random, portion.sites(), {});
  first.census = take_census(model, portion, host);
  if (may_settle(system, first.census)) {
    settle(system, portion, host);
    first.census = take_census(model, portion, host);
  }
  return first;
}

}  // namespace isobit::surface
