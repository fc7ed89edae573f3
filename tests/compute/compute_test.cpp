#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "compute/kernels.hpp"
#include "isobit/compute/errors.hpp"
#include "isobit/compute/field.hpp"
#include "isobit/compute/launch.hpp"
#include "support/gpu.hpp"

namespace isobit::test {
namespace {

// Around the sizes of a warp, a segment and CUDA's grid limits.
constexpr Extent kAwkwardExtents[] = {{1, 1, 1},      {31, 1, 1},   {33, 7, 5},      {4097, 3, 2},
                                      {100003, 1, 1}, {1, 5000, 3}, {40, 530000, 1}, {2, 1, 70001},
                                      {597, 43, 1},   {0, 4, 4}};

// Twenty decades and both signs, so that any change of order changes the sum.
std::vector<double> rough_values(std::int64_t count) {
  std::mt19937_64 random(count);
  std::vector<double> values(count);
  for (double& value : values) {
    const std::uint64_t bits = random();
    value = static_cast<double>(static_cast<std::int64_t>(bits)) / static_cast<double>(1ULL << bits % 64);
  }
  return values;
}

Statistics describe(const Device& device, const Extent& extent, const std::vector<double>& values) {
  const Buffer<double> buffer(device, values);
  return reduce(device, extent, Describe{buffer.data(), extent});
}

void expect_each_item_once(const Device& device) {
  for (const Extent& extent : kAwkwardExtents) {
    Buffer<std::int64_t> values(device, extent.size());
    launch(device, extent, AddIndex{values.data(), extent});
    std::vector<std::int64_t> expected(extent.size());
    std::iota(expected.begin(), expected.end(), 1);
    EXPECT_TRUE(values.to_vector() == expected) << extent.x << " x " << extent.y << " x " << extent.z;
  }
}

void expect_serial_bits(const std::vector<Device>& devices) {
  for (const Extent& extent : kAwkwardExtents) {
    const std::vector<double> values = rough_values(extent.size());
    const auto bits = [&](const Device& device) {
      return std::bit_cast<std::array<std::uint64_t, 4>>(describe(device, extent, values));
    };
    const auto serial = bits(Device::cpu());
    for (const Device& device : devices)
      EXPECT_EQ(bits(device), serial) << extent.x << " x " << extent.y << " x " << extent.z;
  }
}

void expect_periodic_halos(const Device& device) {
  Field<int> field(device, Slab::whole(3), 2, 4);
  field.upload(std::vector{0, 1, 2, 3, 4, 5});
  std::vector<int> all(22);
  field.exchange_halos(false);
  field.download(all, -8);
  EXPECT_EQ(all, (std::vector{0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 0, 0, 0, 0, 0, 0, 0, 0}));
  field.exchange_halos(true);
  field.download(all, -8);
  EXPECT_EQ(all, (std::vector{4, 5, 0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5, 0, 1}));
}

TEST(Launch, VisitsEachItemOnce) {
  for (const int threads : {1, 16}) expect_each_item_once(Device::cpu(threads));
}

TEST(Reduce, HasTheSameBitsOnAnyThreads) { expect_serial_bits({Device::cpu(2), Device::cpu(16)}); }

TEST(Reduce, AgreesWithPlainLoops) {
  const Extent extent{4099, 37, 3};
  const std::vector<double> values = rough_values(extent.size());
  const Statistics found = describe(Device::cpu(), extent, values);
  EXPECT_EQ(found.count, extent.size());
  EXPECT_EQ(found.least.value, std::ranges::min(values));
  EXPECT_EQ(found.most.value, std::ranges::max(values));
  EXPECT_NEAR(found.sum, std::accumulate(values.begin(), values.end(), 0.0L), 1e-12 * found.most.value);
}

TEST(Reduce, CanBeSplitIntoPlanes) {
  const Extent extent{45, 50, 70};
  const std::vector<double> values = rough_values(extent.size());
  std::vector<double> planes;
  for (int k = 0; k < extent.z; ++k) {
    const Extent plane{extent.x, extent.y};
    planes.push_back(reduce(Device::cpu(), plane, Describe{&values[extent.index(0, 0, k)], plane}).sum);
  }
  EXPECT_EQ(describe(Device::cpu(), {extent.z}, planes).sum, describe(Device::cpu(), extent, values).sum);
}

TEST(Reduce, KeepsANanWhereverItIs) {
  for (const int place : {0, 17, 99}) {
    std::vector<double> values = rough_values(100);
    values[place] = NAN;
    const Statistics found = describe(Device::cpu(), {10, 10}, values);
    EXPECT_TRUE(std::isnan(found.least.value) && std::isnan(found.most.value));
  }
}

TEST(Tasks, ThrowTheFirstFailure) {
  try {
    for_each_task(Device::cpu(4), 100, [](std::int64_t index, int /*worker*/) {
      if (index % 10 == 7) throw RunError(std::to_string(index));
    });
    FAIL();
  } catch (const RunError& error) {
    EXPECT_STREQ(error.what(), "7");
  }
}

TEST(Field, WrapsHalosDeeperThanTheGrid) { expect_periodic_halos(Device::cpu()); }

using ComputeOnGpu = GpuTest;

TEST_F(ComputeOnGpu, LaunchVisitsEachItemOnce) { expect_each_item_once(Device::gpu()); }
TEST_F(ComputeOnGpu, ReduceHasTheBitsOfTheCpu) { expect_serial_bits({Device::gpu()}); }
TEST_F(ComputeOnGpu, FieldWrapsHalos) { expect_periodic_halos(Device::gpu()); }

TEST_F(ComputeOnGpu, SurvivesAFailedAllocation) {
  EXPECT_THROW(Buffer<char>(Device::gpu(), std::size_t{1} << 50), RunError);
  EXPECT_EQ(describe(Device::gpu(), {3}, {1, 2, 4}).sum, 7);
}

}  // namespace
}  // namespace isobit::test
