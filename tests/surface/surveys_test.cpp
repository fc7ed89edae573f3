#include "isobit/surface/observing/surveys.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "isobit/surface/case.hpp"
#include "isobit/surface/observing/settling.hpp"
#include "support/solving.hpp"
#include "surface/random_case.hpp"

namespace isobit::surface {
namespace {

constexpr std::array kLattices{"{kind='square', size=[4203,17]}",
                               "{kind='square', size=[67,45], boundary='closed'}",
                               "{kind='honeycomb', size=[2100,5], boundary=['closed','periodic']}",
                               "{kind='chain', size=70001}", "{kind='cubic', size=[5,7,9]}"};

SurfaceCase zgb_on(const std::string& lattice) {
  return read_surface_case(test::case_from_file("examples/surface/zgb.toml", {"lattice=" + lattice}), true);
}

std::vector<State> random_states(const Lattice& lattice, int species, Chooser& random) {
  std::vector<State> states(Layout(lattice).bytes());
  for (State& state : states) state = static_cast<State>(random.between(0, species - 1));
  return states;
}

std::vector<Cell> cells_of(const Sites& sites) {
  std::vector<Cell> cells;
  for (std::int64_t row = 0; row < sites.layout().rows(); ++row) {
    for (int x = 0; x < sites.layout().size[0]; ++x) cells.push_back(sites.first_cell(row) + Cell{x, 0, 0});
  }
  return cells;
}

Place random_place(const Lattice& lattice, Chooser& random) {
  Place place{{}, random.between(0, lattice.sites_per_cell() - 1)};
  for (int axis = 0; axis < lattice.axes; ++axis) place.cell[axis] = random.between(-6, 6);
  return place;
}

TEST(Surveys, CountThePairsOfEveryCell) {
  Chooser random(1);
  for (const char* text : kLattices) {
    const Lattice lattice = zgb_on(text).model.lattice;
    for (const int species : {2, 5, 6, 40}) {
      std::vector<State> states = random_states(lattice, species, random);
      const Sites sites(lattice, states.data());
      const int site = lattice.sites_per_cell() - 1;
      const Place other = random_place(lattice, random);
      std::vector<std::int64_t> expected(static_cast<std::size_t>(species) * species);
      for (const Cell& cell : cells_of(sites)) {
        if (const State* far = sites.find(other.moved(cell)))
          ++expected[*sites.find({cell, site}) * species + *far];
      }
      EXPECT_EQ(count_pairs(Portion(sites), species, site, other, Device::cpu(2)), expected) << text;
    }
  }
}

TEST(Surveys, FindEveryMatch) {
  Chooser random(2);
  for (const char* text : kLattices) {
    const Lattice lattice = zgb_on(text).model.lattice;
    std::vector<State> states = random_states(lattice, 2, random);
    const Sites sites(lattice, states.data());
    std::vector<Term> terms{Term{}};
    for (int more = 0; more < 4; ++more) {
      terms.push_back({random_place(lattice, random), static_cast<State>(random.between(0, 1))});
      std::vector<Cell> expected = cells_of(sites);
      std::erase_if(expected, [&](const Cell& cell) { return !sites.match(terms, cell); });
      std::vector<Cell> found;
      for (std::int64_t row = 0; row < sites.layout().rows(); ++row)
        for_each_match(sites, row, 0, lattice.size[0], terms,
                       [&](const Cell& cell) { found.push_back(cell); });
      EXPECT_TRUE(found == expected) << text;
    }
  }
}

// Oxidation sets off no other reaction, so settling is one pass in the order of the turns.
TEST(Settling, FollowsTheOrderOfTheTurns) {
  Chooser random(3);
  for (const char* text : kLattices) {
    const SurfaceCase surface = zgb_on(text);
    const Lattice& lattice = surface.model.lattice;
    const std::vector<Change>& instants = surface.program.instants;
    std::vector<State> settled = random_states(lattice, 3, random);
    std::vector<State> expected = settled;
    const Sites sites(lattice, expected.data());
    std::vector<std::pair<std::uint64_t, Spot>> turns;
    for (const Cell& cell : cells_of(sites)) {
      for (int instant = 0; instant < std::ssize(instants); ++instant) {
        const PhiloxWords words =
            surface.dynamics.random.words(Purpose::kStart, lattice.site_types.size() + instant, cell[0],
                                          cell[2] * lattice.size[1] + cell[1]);
        turns.emplace_back(std::uint64_t{words.a} << 32 | words.b, Spot{cell, instant});
      }
    }
    std::ranges::sort(turns);
    for (const auto& [turn, spot] : turns) {
      const std::vector<Term>& terms = instants[spot.instant].terms;
      if (sites.match(terms, spot.cell)) sites.write(terms, spot.cell);
    }
    ASSERT_TRUE(settled != expected);
    settle(surface.system(), Portion(Sites(lattice, settled.data())), Device::cpu(2));
    EXPECT_TRUE(settled == expected) << text;
  }
}

}  // namespace
}  // namespace isobit::surface
