#include <gtest/gtest.h>

#include <random>

#include "isobit/advection/remap/density_remap.hpp"
#include "isobit/advection/remap/remap.hpp"
#include "isobit/advection/remap/tracer_remap.hpp"

namespace isobit::advection {
namespace {

// One site at a time, as a GPU's threads do it.
template <class Remap>
void remap_site_by_site(const Remap& remap) {
  const Lines& lines = remap.sweep.lines;
  const Extent plane = lines.plane();
  for (int n = 0; n < plane.size(); ++n) {
    const Line line(lines, n % plane.x, n / plane.x % plane.y, n / plane.x / plane.y);
    const auto cut = [&](int face) { return cut_at(remap, Site(remap.sweep, line, face)); };
    for (int cell = 0; cell < lines.count; ++cell) {
      ASSERT_TRUE(remap.update(Site(remap.sweep, line, cell), cut(cell - 1), cut(cell), cut(cell + 1)));
    }
  }
}

TEST(AdvectionSchedule, VectorsGiveTheBitsOfSingleSites) {
  const Extent cells{39, 26, 23};
  std::mt19937 bits(cells.x);
  const auto noise = [&](std::int64_t size, double low, double high) {
    std::vector<double> values(size);
    for (double& value : values) value = std::uniform_real_distribution(low, high)(bits);
    return values;
  };
  const std::vector<double> mass = noise(cells.size(), 0, 1);
  const std::vector<double> ratio = noise(cells.size(), 0, 1);
  for (int variant = 0; variant < 12; ++variant) {
    const int axis = variant % 3;
    const bool wraps = variant % 2 == 0;
    const std::int64_t faces = flow::faces_of(cells, axis).size();
    const std::vector<double> first = noise(faces, 2.85, 3.1);
    const std::vector<double> second = noise(faces, -0.1, 0.1);
    const auto moved = [&](bool by_site) {
      std::vector<std::vector<double>> results(4, std::vector<double>(faces));
      const Lines lines{cells,
                        axis,
                        flow::size_along(cells, axis),
                        static_cast<int>(flow::stride_along(cells, axis)),
                        {wraps, wraps, wraps},
                        wraps};
      const Sweep sweep{
          lines,
          {first.data(), variant < 6 ? second.data() : nullptr, variant % 4 < 2 ? 1.0 : -1.0, 0.5},
          true,
          variant % 5 < 3,
          mass.data(),
          results[0].data(),
          {},
          results[1].data(),
          results[2].data()};
      const Ride ride{ratio.data(), results[3].data(), 0, 1};
      if (by_site) {
        remap_site_by_site(DensityRemap<5>{sweep});
        remap_site_by_site(TracerRemap<5>{sweep, ride});
      } else {
        Remapper remapper(Device::cpu(), 5);
        EXPECT_TRUE(remapper.move(sweep));
        remapper.move(sweep, ride);
      }
      return results;
    };
    EXPECT_TRUE(moved(true) == moved(false)) << variant;
  }
}

}  // namespace
}  // namespace isobit::advection
