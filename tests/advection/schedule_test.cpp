#include <gtest/gtest.h>

#include <random>

#include "isobit/advection/fold_forecast.hpp"
#include "isobit/advection/remap/remap.hpp"
#include "isobit/advection/remap/remaps.hpp"
#include "isobit/advection/terrain_kernels.hpp"
#include "isobit/arithmetic/elementary.hpp"
#include "isobit/compute/launch.hpp"

namespace isobit::advection {
namespace {

// One site at a time, as a GPU's threads do it.
template <class Remap>
bool remap_site_by_site(const Remap& remap) {
  const Lines& lines = remap.sweep.lines;
  bool whole = true;
  for (int n = 0; n < lines.plane().size(); ++n) {
    const Line line = numbered_line(lines, n);
    std::vector<typename Remap::template Cut<double>> cuts;
    for (int face = -1; face <= lines.count; ++face)
      cuts.push_back(cut_at(remap, Site(remap.sweep, line, face)));
    for (int cell = 0; cell < lines.count; ++cell)
      whole &= update_at(remap, Site(remap.sweep, line, cell), cuts[cell], cuts[cell + 1], cuts[cell + 2]);
  }
  return whole;
}

/// A sweep of the density and a tracer that draws its shape, ends, mask and speeds.
class RandomSweep {
 public:
  explicit RandomSweep(int seed) : bits_(seed) {
    constexpr std::array<Extent, 8> kShapes{{{39, 9, 7},
                                             {3, 130, 4},
                                             {150, 5, 3},
                                             {1300, 1, 1},
                                             {2, 3, 210},
                                             {1, 99, 2},
                                             {70, 140, 1},
                                             {2, 1, 1}}};
    const Extent cells = kShapes[seed % kShapes.size()];
    const int axis = below(3);
    const bool wraps = below(3) == 0;
    sweep_.lines = {cells,
                    axis,
                    flow::size_along(cells, axis),
                    static_cast<int>(flow::stride_along(cells, axis)),
                    {wraps, wraps, wraps},
                    wraps,
                    {!wraps && below(2) == 0, !wraps && below(2) == 0}};
    mass_ = noise(cells.size(), 0, 1);
    ratio_ = noise(cells.size(), 0, 1);
    sweep_.mass = mass_.data();
    sweep_.non_negative = below(4) != 0;
    draw_speeds();
    if (below(3) == 0) {
      draw_mask();
    } else {
      sweep_.transverse = below(2) == 0;
    }
    profiles_.assign(sweep_.lines.plane().size(), {0.3, 0.9, 0.5});
    for (int side = 0; side < 2; ++side)
      sweep_.traffic.ends[side] = sweep_.lines.open[side] && below(2) == 0 ? profiles_.data() : nullptr;
  }

  /// The new fields and the exchanges, or nothing if it folds. 1 lane means site by site.
  std::vector<std::vector<double>> moved(int lanes, int threads) const {
    const std::int64_t faces = flow::faces_of(sweep_.lines.cells, sweep_.lines.axis).size();
    std::vector<std::vector<double>> results(4, std::vector<double>(faces));
    std::vector<Exchange> exchanges(faces);
    Sweep sweep = sweep_;
    sweep.new_mass = results[0].data();
    sweep.displacements = results[2].data();
    sweep.masses_below = results[3].data();
    sweep.traffic.exchanges = exchanges.data();
    const Ride ride{ratio_.data(), results[1].data(), 0, 1, sweep.traffic};
    const bool is_high = mass_[0] < 0.3;
    if (lanes > 1) {
      Remapper remapper(Device::cpu(threads), is_high ? 11 : 5, lanes);
      remapper.move(Portion::all_of(sweep.lines), sweep);
      if (remapper.take_fold()) return {};
      remapper.move(Portion::all_of(sweep.lines), sweep, ride);
    } else if (is_high) {
      if (!remap_site_by_site(DensityRemap<11>{sweep})) return {};
      remap_site_by_site(TracerRemap<11>{sweep, ride});
    } else {
      if (!remap_site_by_site(DensityRemap<5>{sweep})) return {};
      remap_site_by_site(TracerRemap<5>{sweep, ride});
    }
    std::ranges::transform(exchanges, results[2].begin(), &Exchange::in);
    std::ranges::transform(exchanges, results[3].begin(), &Exchange::out);
    return results;
  }

 private:
  int below(int count) { return static_cast<int>(bits_() % count); }

  std::vector<double> noise(std::int64_t size, double low, double high) {
    std::vector<double> values(size);
    for (double& value : values) value = std::uniform_real_distribution(low, high)(bits_);
    return values;
  }

  // A wave along each line, which may shear so that neighbouring lanes come from cells far apart.
  void draw_speeds() {
    const Lines& lines = sweep_.lines;
    const double mean = std::array{0.0, 0.4, -2.9, 7.0, -31.0, 400.0}[below(6)];
    const double shear = std::array{0.0, 0.02, 1.3}[below(3)];
    const double turn = 2 * std::numbers::pi * (1 + below(2)) / lines.count;
    const double stretch = below(12) == 0 ? 0.9 : 0.25;
    speeds_ = noise(flow::faces_of(lines.cells, lines.axis).size(), -0.01, 0.01);
    ripples_ = noise(std::ssize(speeds_), -0.02, 0.02);
    for (int n = 0; n < lines.plane().size(); ++n) {
      for (int face = 0; face <= lines.count; ++face) {
        speeds_[numbered_line(lines, n).faces + std::int64_t{face} * lines.stride] +=
            mean + shear * (n % 11) + stretch / turn * isobit::sin(turn * face + mean);
      }
    }
    sweep_.speed = {speeds_.data(), below(2) == 0 ? ripples_.data() : nullptr, below(2) == 0 ? 1.0 : -0.9,
                    0.5};
  }

  void draw_mask() {
    Lines& lines = sweep_.lines;
    const int rarity = below(2) == 0 ? 6 : 150;
    for (CellKind kind = CellKind::kFluid; std::ssize(kinds_) < lines.cells.size(); kinds_.push_back(kind)) {
      if (below(kind == CellKind::kFluid ? rarity : 3) == 0) kind = static_cast<CellKind>(below(3));
    }
    lines.kinds = kinds_.data();
    reach_.resize(speeds_.size());
    launch(Device::cpu(), lines.plane(), MeasureReach{lines, reach_.data()});
    lines.reach = reach_.data();
    sweep_.traffic.masked = {0.2, 0.1, 0.4};
    for (std::size_t face = 0; face < reach_.size(); ++face) {
      if (reach_[face].below == 0 && reach_[face].above == 0) speeds_[face] = NAN;
    }
  }

  std::mt19937 bits_;
  Sweep sweep_;
  std::vector<double> mass_;
  std::vector<double> ratio_;
  std::vector<double> speeds_;
  std::vector<double> ripples_;
  std::vector<CellKind> kinds_;
  std::vector<Reach> reach_;
  std::vector<Profile> profiles_;
};

TEST(AdvectionSchedule, LanesGiveTheBitsOfSingleSites) {
  constexpr int kSeeds = 600;
  int whole = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    const RandomSweep sweep(seed);
    const auto expected = sweep.moved(1, 1);
    whole += expected.empty() ? 0 : 1;
    EXPECT_TRUE(sweep.moved(4, 1 + seed % 3) == expected) << seed;
    EXPECT_TRUE(sweep.moved(most_lanes(), 1) == expected) << seed;
  }
  EXPECT_GT(whole, kSeeds / 2);
  EXPECT_LT(whole, kSeeds);
}

// The speed jumps up or down by the whole stretch at every face.
bool roughest_flow_folds(double stretch, double start) {
  constexpr int kCells = 4000;
  std::mt19937 bits(kCells);
  std::vector<double> speeds{start};
  while (speeds.size() <= kCells) speeds.push_back(speeds.back() + (bits() % 2 == 0 ? stretch : -stretch));
  const std::vector<double> mass(kCells, 1);
  std::vector<double> new_mass(kCells);
  Remapper remapper(Device::cpu(), 5);
  remapper.move({{0, 1}, {0, kCells}}, {.lines = {.cells = {kCells}, .count = kCells},
                                        .speed = {speeds.data(), nullptr, 1, 0},
                                        .mass = mass.data(),
                                        .new_mass = new_mass.data()});
  return remapper.take_fold();
}

TEST(AdvectionSchedule, NoFlowFoldsWhereTheForecastRulesItOut) {
  for (const double start : {0.0, 0.7, -13.1, 450.2}) {
    EXPECT_FALSE(roughest_flow_folds(FoldForecast::kSafeStretch, start)) << start;
    EXPECT_TRUE(roughest_flow_folds(2 * FoldForecast::kSafeStretch, start)) << start;
  }
}

}  // namespace
}  // namespace isobit::advection
