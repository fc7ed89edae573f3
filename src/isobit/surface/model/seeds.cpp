#include "isobit/surface/model/seeds.hpp"

#include <fmt/core.h>

#include <unordered_map>

namespace isobit::surface {
namespace {

void put(const std::vector<Term>& terms, const Cell& cell, const Sites& sites, std::span<Pose> poses) {
  for (const Term& term : terms) {
    State* state = sites.find(term.place.moved(cell));
    *state = term.after;
    if (term.pose_after != kWhole) poses[state - sites.row(0)] = term.pose_after;
  }
}

// Goes through all places in a random order, so each molecule is equally likely on any that is still free.
void scatter(const Seeding& seeding, const Random& random, std::uint32_t number, const Sites& sites,
             std::span<Pose> poses) {
  const Lattice& lattice = sites.lattice();
  const std::uint64_t per_cell = seeding.placements.size();
  std::uint64_t left = per_cell * lattice.cell_count();
  // The list of places that a Fisher-Yates shuffle draws from, where it differs from 0, 1, 2, ...
  std::unordered_map<std::uint64_t, std::uint64_t> moved;
  const auto entry = [&](std::uint64_t index) {
    const auto found = moved.find(index);
    return found == moved.end() ? index : found->second;
  };
  for (std::int64_t sown = 0; sown < seeding.count;) {
    if (left == 0) {
      throw InputError(
          seeding.location,
          fmt::format("only {} of these {} molecules found free sites at the start; ask for fewer", sown,
                      seeding.count));
    }
    const PhiloxWords words = random.words(Purpose::kStart, left, number, 1);
    const std::uint64_t index = (std::uint64_t{words.a} << 32 | words.b) % left;
    const std::uint64_t place = entry(index);
    moved[index] = entry(--left);
    const auto cell_number = static_cast<std::int64_t>(place / per_cell);
    Cell cell = sites.first_cell(cell_number / lattice.size[0]);
    cell[0] = static_cast<int>(cell_number % lattice.size[0]);
    const std::vector<Term>& terms = seeding.placements[place % per_cell].terms;
    if (!sites.match(terms, cell)) continue;
    put(terms, cell, sites, poses);
    ++sown;
  }
}

}  // namespace

void sow(const Model& model, const Random& random, const Sites& sites, std::span<Pose> poses) {
  put(model.placed, {}, sites, poses);
  for (std::uint32_t number = 0; number < model.seedings.size(); ++number)
    scatter(model.seedings[number], random, number, sites, poses);
}

}  // namespace isobit::surface
