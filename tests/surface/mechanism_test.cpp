#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "isobit/surface/reading/surface_case.hpp"
#include "isobit/surface/trials/stages.hpp"
#include "isobit/surface/trials/trials.hpp"
#include "support/solving.hpp"

namespace isobit::surface {
namespace {

SurfaceCase case_of(const std::string& lattice, const std::string& rest) {
  return read_surface_case(
      test::case_from_text("solver = 'surface'\nrun.time = 1\n[lattice]\n" + lattice + "\n" + rest));
}

std::size_t placements(const std::string& kind, const std::string& equation, const std::string& more = "") {
  const std::string size = kind == "chain" ? "[30]" : (kind == "cubic" ? "[30, 30, 30]" : "[30, 30]");
  return case_of("size = " + size + "\nkind = '" + kind + "'",
                 "[[reaction]]\nrate = 1\nequation = '" + equation + "'\n" + more)
      .model.reactions[0]
      .placements.size();
}

TEST(Placements, CountEachChangeOnce) {
  const std::vector<std::pair<std::string, std::size_t>> bonds_per_cell{
      {"chain", 1}, {"square", 2}, {"triangular", 3}, {"honeycomb", 3}, {"cubic", 3}};
  for (const auto& [kind, bonds] : bonds_per_cell) {
    EXPECT_EQ(placements(kind, "2 * -> 2 O*"), bonds) << kind;
    EXPECT_EQ(placements(kind, "A* + * -> * + A*"), 2 * bonds) << kind;
    EXPECT_EQ(placements(kind, "* + * -> A* + B*"), 2 * bonds) << kind;
  }
}

TEST(Placements, IncludeRotationsAndMirrorImages) {
  const std::string unlike = "3 * -> A* + B* + C*";
  const std::string corner = "offsets = [[0, 0], [1, 0], [0, 1]]\n";
  EXPECT_EQ(placements("square", unlike, corner), 8);
  EXPECT_EQ(placements("square", unlike, corner + "symmetry = 'rotations'"), 4);
  EXPECT_EQ(placements("square", unlike, corner + "symmetry = 'none'"), 1);
  EXPECT_EQ(placements("square", "3 * -> 3 A*", corner), 4);
  EXPECT_EQ(placements("triangular", unlike, corner), 12);
  EXPECT_EQ(placements("triangular", "3 * -> 3 A*", corner), 2);
  EXPECT_EQ(placements("cubic", "4 * -> A* + B* + C* + D*", "offsets = [[0,0,0], [1,0,0], [0,1,0], [0,0,1]]"),
            48);
  EXPECT_EQ(placements("honeycomb", "A* + * -> * + A*", "offsets = [[0, 0], ['1/3', 0.333]]"), 6);
  // As long as (5, 0), but no image of it.
  EXPECT_EQ(placements("square", "A* + * -> * + A*", "offsets = [[0, 0], [3, 4]]"), 8);
}

TEST(Placements, DoNotDependOnTheChoiceOfCell) {
  const SurfaceCase surface = case_of(
      "kind = 'cell'\nsize = [9, 9]\nvectors = [[2, 0], [0, 1]]\nsites = [{position = [0, 0]}, {position = "
      "[0.5, 0]}]",
      "[[reaction]]\nrate = 1\nequation = '3 * -> A* + B* + C*'\noffsets = [[0, 0], [0.5, 0], [0, 1]]");
  EXPECT_EQ(surface.model.reactions[0].placements.size(), 2 * 8);
}

TEST(Placements, FollowListedBondsAndSiteTypes) {
  const SurfaceCase surface = case_of(
      "kind = 'cell'\nsize = [9, 9]\nvectors = [[2, 0], [0, 1]]\n"
      "sites = [{type = 'a', position = [0, 0]}, {type = 'b', position = [0.5, 0]}]\n"
      "bonds = [{from = 0, to = 1}, {from = 0, to = 0, cell = [0, 1]}]",
      "[[reaction]]\nrate = 1\nequation = 'A* + * -> * + A*'\nsite_types = ['a', 'any']");
  EXPECT_EQ(surface.model.reactions[0].placements.size(), 3);
}

TEST(Program, ListsWhatMayFollowATrial) {
  const Program program = read_surface_case(test::case_from_file("examples/surface/zgb.toml")).program;
  EXPECT_EQ(program.trial_rate, 1);
  ASSERT_EQ(program.processes.size(), 5);
  EXPECT_EQ(program.processes[0].followers.size(), 4);
  EXPECT_EQ(program.processes[1].followers.size(), 6);
  EXPECT_EQ(program.reads.reach(0), 2);
}

TEST(Program, GivesEachProcessItsRateHoweverSmall) {
  for (const std::vector<std::string>& rates :
       {std::vector<std::string>{"0.3", "0.1", "0.7"}, {"1", "1e-5", "3e-14"}}) {
    std::string text;
    for (const std::string& rate : rates)
      text += fmt::format("[[reaction]]\nname = 'at {0}'\nequation = '* -> A*'\nrate = {0}\n", rate);
    const Program program = case_of("kind = 'chain'\nsize = 9", text).program;
    const double height = 0x1p32 / static_cast<double>(program.alias.size());
    std::vector<double> tickets(program.alias.size());
    for (std::size_t column = 0; column < tickets.size(); ++column) {
      const auto [threshold, processes] = program.alias[column];
      const double below = std::max(0.0, threshold - static_cast<double>(column) * height);
      tickets[processes & 0xFFFF] += below;
      tickets[processes >> 16] += height - below;
    }
    for (std::size_t index = 0; index < rates.size(); ++index) {
      EXPECT_NEAR(tickets[index] * 0x1p-32 * program.trial_rate * program.processes[index].scale /
                      std::stod(rates[index]),
                  1, 0x1p-26);
    }
  }
}

TEST(Random, IsPhiloxAloneAndInArrays) {
  std::array<std::array<std::uint32_t, 2 * kCountersAtOnce>, 4> words{};
  const Random random(7);
  const auto counter = [&](int index) {
    return random.counter(Purpose::kTrial, std::uint64_t{12345} << index, index, 3);
  };
  constexpr int kCount = 21;
  const CounterArrays arrays{words[0].data(), words[1].data(), words[2].data(), words[3].data()};
  for (const int lanes : {1, 8, 16}) {
    for (int index = 0; index < kCount; ++index) arrays.set(index, counter(index));
    draw_words(arrays, kCount, lanes);
    for (int index = 0; index < kCount; ++index) {
      const auto [a, b, c, d] = philox(0, counter(index));
      EXPECT_EQ(std::tie(words[0][index], words[1][index], words[2][index], words[3][index]),
                std::tie(a, b, c, d));
      EXPECT_EQ(random.words(Purpose::kTrial, std::uint64_t{12345} << index, index, 3).a, a);
    }
  }
}

TEST(Trials, ComeInPoissonNumbers) {
  double share = 0;
  for (int count = 0; count < kMostTrialsPerPatch - 2; ++count) {
    share += std::exp(-kTrialsPerPatch) * std::pow(kTrialsPerPatch, count) / std::tgamma(count + 1);
    const auto edge = static_cast<std::uint32_t>(share * 0x1p32);
    EXPECT_EQ(poisson_count(edge - 1), count);
    EXPECT_EQ(poisson_count(edge + 3), count + 1);
  }
}

TEST(Stages, TileTheLatticeWithTheirTemplates) {
  const SurfaceCase surface =
      case_of("kind = 'square'\nsize = [9, 9]", "[[reaction]]\nrate = 1\nequation = '* -> A*'");
  for (int index = 0; index < 80; ++index) {
    const int cells = kTemplates[index % 4];
    const Dynamics dynamics = dynamics_of(surface.model.lattice, surface.program,
                                          index < 40 ? Mode::kBlock : Mode::kExtendedBlock, cells, 1);
    const Stage stage(dynamics, index);
    const int side = 3 * template_period(cells);
    const int radius = cells == 13 ? 2 : template_period(cells) / 2;
    const int width = 2 * radius + 1;
    std::vector<int> covers(side * side);
    for (int block = 0; block < side * side / cells; ++block) {
      const int x = block % 3 * dynamics.block[0] + stage.shift(0, block / 3);
      const int y = block / 3 * dynamics.block[1] + stage.shift(1, block % 3);
      for (int near = 0; near < width * width; ++near) {
        const int dx = near % width - radius;
        const int dy = near / width - radius;
        if (cells != 13 || std::abs(dx) + std::abs(dy) <= 2)
          ++covers[(y + dy + side) % side * side + (x + dx + side) % side];
      }
    }
    EXPECT_THAT(covers, testing::Each(1)) << index;
  }
}

// Series of 50 bins in which each keeps a share of the one before.
}  // namespace
}  // namespace isobit::surface
