#include <fmt/core.h>
#include <gtest/gtest.h>

#include "advection/cases.hpp"
#include "support/gpu.hpp"

namespace isobit::advection {
namespace {

void expect_random_cases_to_split(const Device& device, int seeds) {
  int split = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(seed);
    const Setting root = random_case(seed);
    if (read_case(root)->plan().most_ranks == 1) continue;
    test::expect_same_bits_on_ranks(read_case, root, device);
    ++split;
  }
  EXPECT_GT(split, seeds / 3);
}

TEST(AdvectionRanks, RandomCasesHaveOneFingerprint) { expect_random_cases_to_split(Device::cpu(), 90); }

TEST(AdvectionRanks, ThickSlabsMoveTheirInsidesWhileHalosTravel) {
  for (int seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    const int dimensions = 1 + seed % 3;
    if (dimensions == 1) continue;
    const char* size = dimensions == 2 ? "grid.size=[9, 401]" : "grid.size=[3, 4, 271]";
    test::expect_same_bits_on_ranks(read_case,
                                    random_case(seed, {size, "run.time=0.02", "run.steps=3", "output={}"}));
  }
}

TEST(AdvectionRanks, SpheresHaveOneFingerprint) {
  test::expect_same_bits_on_ranks(read_case, line_case(region(31)));
  const Settings over_the_poles{"velocity={stream_function='cos(lat*degree) * cos(lon*degree)'}",
                                "run.time=0.3", "density.initial=2 + sin(lat*degree)"};
  test::expect_same_bits_on_ranks(read_case, line_case(sphere(23) + over_the_poles));
}

TEST(AdvectionRanks, AHaloMaySpanSlabsOrTheCircle) {
  for (const char* speed : {"0.11", "-0.3", "0.37 + 0.02 * sin(2*pi*(x + y))", "17.3", "t^2"}) {
    for (const char* ends : {"periodic", "{inflow='1 + x*t'}"}) {
      SCOPED_TRACE(std::string(speed) + ends);
      test::expect_same_bits_on_ranks(
          read_case, line_case(square(9, 150) + Settings{fmt::format("velocity.v={}", speed), "run.steps=3",
                                                         fmt::format("boundary.y_min={}", ends),
                                                         fmt::format("boundary.y_max={}", ends),
                                                         "tracer.a.initial=sin(2*pi*y) * x"}));
    }
  }
}

TEST(AdvectionRanks, AFoldOnOneRankHalvesTheSweepOnAll) {
  const Setting root =
      line_case(square(5, 64) +
                Settings{"velocity.v=(y < 0.2) * sin(5*pi*y)^2 * exp(-1e9 * (t - 0.5)^2 * (1 + y*(1 - y)))",
                         "run.steps=1"});
  EXPECT_GT(test::solve(read_case, root).number("halved_sweeps"), 0);
  test::expect_same_bits_on_ranks(read_case, root);
}

TEST(AdvectionResume, RandomCasesEndAsUnbrokenOnes) {
  for (int seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    test::expect_same_bits_when_resumed(read_case, random_case(seed, {"output.every=0.1", "run.steps=13"}));
  }
}

// The runs are saved between two stops, where the clocks of the axes and the source differ.
TEST(AdvectionResume, AnExtendedRunEndsAsALongerOne) {
  for (int seed = 0; seed < 45; ++seed) {
    SCOPED_TRACE(seed);
    const auto until = [&](double time) {
      return random_case(seed, {fmt::format("run={{time={}, step=0.02, order=5, transverse=false}}", time)});
    };
    test::expect_same_bits_when_extended(read_case, until(seed % 2 == 0 ? 0.25 : 0.333), until(0.4));
  }
}

using AdvectionOnGpu = test::GpuTest;

// Brief enough for compute-sanitizer.
TEST_F(AdvectionOnGpu, TinyCasesHaveTheSameBits) {
  for (int seed = 0; seed < 9; ++seed) {
    const Setting root = random_case(seed, {"run.time=0.05", "run.steps=1", "output={}"});
    test::expect_same_bits_on_gpu(read_case, root);
    if (seed % 4 == 1 && read_case(root)->plan().most_ranks > 1)
      test::expect_same_bits_on_ranks(read_case, root, Device::gpu());
  }
}

TEST_F(AdvectionOnGpu, RanksAndRestartsHaveOneFingerprint) {
  expect_random_cases_to_split(Device::gpu(), 45);
  for (int seed = 0; seed < 6; ++seed)
    test::expect_same_bits_when_resumed(read_case, random_case(seed, {"output.every=0.1"}), Device::gpu());
}

}  // namespace
}  // namespace isobit::advection
