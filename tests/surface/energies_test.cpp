#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "isobit/surface/model/gases.hpp"
#include "isobit/surface/reading/mechanism_reader.hpp"
#include "support/solving.hpp"

namespace isobit::surface {
namespace {

using testing::Optional;

Model model_of(const std::string& text) {
  return read_model(
      test::case_from_text("lattice = { kind = 'triangular', size = [9, 9] }\nconditions.kT = 1\n" + text));
}

TEST(Barriers, KeepDetailedBalanceWhateverTheNeighbours) {
  std::mt19937_64 random(1);
  const auto draw = [&] { return static_cast<double>(random()) * 0x1p-62 - 2; };
  for (int trial = 0; trial < 100; ++trial) {
    const double gas = draw();
    const double atom = draw();
    const double pair = draw();
    const double barrier = draw();
    const Model model = model_of(
        fmt::format("gas.O2 = {{ pressure = 1, energy = {} }}\n"
                    "cluster = [{{ pattern = 'O*', energy = {} }}, {{ pattern = '2 O*', energy = {} }}]\n"
                    "[[reaction]]\nequation = 'O2(g) + 2 * <-> 2 O*'\nprefactor = 1\nprefactor_ratio = 1\n"
                    "barrier = {}\nproximity = {}",
                    gas, atom, pair, barrier, (draw() + 2) / 4));
    const Barrier& forward = model.reactions[0].placements[0].barrier;
    const Barrier& reverse = model.reactions[1].placements[0].barrier;
    EXPECT_NEAR(forward.alone(), std::max({0.0, barrier, 2 * atom + pair - gas}), 1e-14);
    const double change = 3 * draw();
    EXPECT_NEAR(forward.at(change) - reverse.at(-change), change - gas, 1e-14);
    EXPECT_GE(std::min(forward.at(change), reverse.at(-change)), 0);
  }
}

TEST(Clusters, CountOnceWhereTheyOccurUnlessTheyHaveAMultiplicity) {
  const auto energy_of_full_cell = [](const std::string& cluster) {
    const Model model =
        model_of("reaction = [{ equation = '* -> A*', rate = 1 }]\n[[cluster]]\nenergy = 1\n" + cluster);
    double energy = 0;
    for (const Figure& figure : model.clusters.at(0).figures) energy += figure.energy;
    return energy;
  };
  const std::string triangle = "pattern = '3 A*'\nbonds = '1-2 2-3 1-3'\n";
  EXPECT_EQ(energy_of_full_cell("pattern = '2 A*'"), 3);
  EXPECT_EQ(energy_of_full_cell("pattern = '2 A*'\nmultiplicity = 1"), 6);
  EXPECT_EQ(energy_of_full_cell(triangle), 2);
  EXPECT_EQ(energy_of_full_cell(triangle + "multiplicity = 6"), 2);
  // Two paths lead to each second neighbour.
  const std::string second = "pattern = 'A* + ? + A*'\nbonds = '1-2 2-3'\nangles = { 1-2-3 = 120 }\n";
  EXPECT_EQ(energy_of_full_cell(second), 3);
  EXPECT_EQ(energy_of_full_cell(second + "multiplicity = 2"), 6);
}

TEST(Gases, HaveTheMassOfTheirFormula) {
  EXPECT_THAT(molar_mass("CH3OH"), Optional(testing::DoubleNear(32.042, 1e-9)));
  EXPECT_THAT(molar_mass("Co"), Optional(58.933194));
  for (const char* name : {"", "co", "X", "2H", "H0", "CO_2", "H99999999999"})
    EXPECT_FALSE(molar_mass(name)) << name;
}

// Its slope is minus the entropy, which grows with the temperature.
TEST(Gases, HavePotentialsThatFallEverFaster) {
  for (std::size_t gas = 0; gas < tabulated_gases().size(); ++gas) {
    EXPECT_EQ(standard_potential(gas, 0), 0);
    double fall = 0;
    for (int kelvin = 100; kelvin <= kHottestTabulated; kelvin += 100) {
      const double next = standard_potential(gas, kelvin - 100) - standard_potential(gas, kelvin);
      EXPECT_GT(next, fall) << tabulated_gases()[gas] << " at " << kelvin;
      fall = next;
    }
  }
}

}  // namespace
}  // namespace isobit::surface
