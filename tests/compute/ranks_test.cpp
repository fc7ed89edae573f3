#include "support/ranks.hpp"

#include <numeric>
#include <random>

#include "compute/kernels.hpp"
#include "isobit/compute/field.hpp"
#include "isobit/compute/reduce_slabs.hpp"
#include "support/gpu.hpp"

namespace isobit::test {
namespace {

std::vector<int> counting(int first, int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

void expect_halos_from_any_slab(const Device& device) {
  for (const int count : {2, 3, 5}) {
    on_ranks(count, [&](const Ranks& ranks) {
      for (const auto [layers, halo] : {std::array{11, 1}, {11, 5}, {4, 9}}) {
        for (const bool periodic : {false, true}) {
          Field<int> field(device.among(ranks), ranks.slab(layers), 2, halo);
          const Slab slab = field.slab();
          field.upload(counting(2 * slab.first + 1, 2 * slab.count));
          field.exchange_halos(periodic);
          std::vector<int> seen(std::size_t{2} * (slab.count + 2 * halo));
          field.download(seen, std::int64_t{-2} * halo);
          for (int at = 0; at < std::ssize(seen); ++at) {
            const int place = at + 2 * (slab.first - halo);
            const int wrapped = (place + 20 * layers) % (2 * layers);
            ASSERT_EQ(seen[at], periodic || wrapped == place ? wrapped + 1 : 0);
          }
        }
      }
    });
  }
}

// Each layer has a stripe of its own: in one piece or in three, and empty for some.
void expect_stripes(const Device& device) {
  constexpr int kLayers = 7;
  constexpr int kSize = 12;
  constexpr int kHalo = 3;
  const auto stripe_of = [](int layer) {
    return Stripe::of<int>(layer % 2 == 0 ? 4 : kSize, layer % 2, layer % 4);
  };
  on_ranks(3, [&](const Ranks& ranks) {
    const Slab slab = ranks.slab(kLayers);
    Field<int> field(device.among(ranks), slab, kSize, kHalo);
    field.upload(counting(kSize * slab.first + 1, kSize * slab.count));
    LayerMoves(ranks, slab, slab.first - kHalo, slab.count + 2 * kHalo, true)
        .run(device, field.data(), field.data() - std::ptrdiff_t{kHalo} * kSize, kSize * sizeof(int),
             stripe_of);
    std::vector<int> seen(std::size_t{kSize} * (slab.count + 2 * kHalo));
    field.download(seen, std::int64_t{-kHalo} * kSize);
    for (int at = 0; at < std::ssize(seen); ++at) {
      const int layer = (slab.first - kHalo + at / kSize + kLayers) % kLayers;
      const auto [period, first, count] = stripe_of(layer);
      const std::size_t place = at % kSize * sizeof(int) % period;
      if (seen[at] == 0 && (place < first || place >= first + count)) continue;
      ASSERT_EQ(seen[at], layer * kSize + at % kSize + 1);
    }
  });
}

std::pair<Extent, std::vector<double>> slab_of(const std::vector<double>& values, const Extent& whole,
                                               bool along_j, const Ranks& ranks) {
  const Slab slab = ranks.slab(along_j ? whole.y : whole.z);
  const Extent part{whole.x, along_j ? slab.count : whole.y, along_j ? whole.z : slab.count};
  std::vector<double> mine;
  for (int row = 0; row < part.rows(); ++row) {
    const auto start = values.begin() + whole.index(0, row % part.y + (along_j ? slab.first : 0),
                                                    row / part.y + (along_j ? 0 : slab.first));
    mine.insert(mine.end(), start, start + whole.x);
  }
  return {part, mine};
}

void expect_slabs_to_reduce_alike(const Device& device) {
  std::mt19937 random(1);
  for (const Extent whole : {Extent{70, 45, 37}, {1, 7, 1}, {9000, 3, 4}, {5, 1, 4200}, {3, 4200, 2}}) {
    std::vector<double> values(whole.size());
    for (double& value : values) value = std::ldexp(static_cast<double>(random()) - 2e9, random() % 40) / 7;
    const Statistics expected = reduce(Device::cpu(), whole, Describe{values.data(), whole});
    for (const SlabAxis axis : {SlabAxis::kJ, SlabAxis::kK}) {
      on_ranks(5, [&](const Ranks& ranks) {
        const auto [part, mine] = slab_of(values, whole, axis == SlabAxis::kJ, ranks);
        const Buffer<double> held(device, mine);
        const Statistics total = reduce_slabs(device.among(ranks), part, axis, Describe{held.data(), part});
        EXPECT_EQ(total.sum, expected.sum);
        EXPECT_EQ(total.count, whole.size());
      });
    }
  }
}

TEST(Ranks, SlabsCoverTheAxisAndGatherInOrder) {
  for (const int count : {1, 2, 3, 5, 8}) {
    on_ranks(count, [&](const Ranks& ranks) {
      const Slab slab = ranks.slab(23, 4);
      EXPECT_TRUE(slab.first % 4 == 0 || slab.count == 0);
      EXPECT_TRUE(slab.count > 0 || count > 6);
      EXPECT_EQ(ranks.gather<int>(counting(slab.first, slab.count)), counting(0, 23));
      std::vector<int> sums{1, ranks.index()};
      ranks.sum<int>(sums);
      EXPECT_EQ(sums, (std::vector{count, count * (count - 1) / 2}));
    });
  }
}

TEST(Ranks, FunnelKeepsTheOrder) {
  std::vector<int> received;
  on_ranks(4, [&](const Ranks& ranks) {
    ranks.funnel<int>(
        [&](const Ranks::Sink<int>& sink) {
          for (const auto [first, count] : {std::array{0, 3}, {3, 0}, {3, 7}})
            sink(counting(10 * ranks.index() + first, count));
        },
        [&](std::span<const int> piece) { received.insert(received.end(), piece.begin(), piece.end()); });
  });
  EXPECT_EQ(received, counting(0, 40));
}

TEST(Ranks, AChoreIsDoneToItsEndEvenWithoutMessages) {
  int turns = 0;
  Ranks().exchange({}, {}, [&] { return ++turns < 3; });
  EXPECT_EQ(turns, 3);
}

TEST(Ranks, MessagesArriveBeforeAFailedChoreIsReported) {
  on_ranks(2, [](const Ranks& ranks) {
    const int other = 1 - ranks.index();
    const std::byte sent{static_cast<unsigned char>(7 + ranks.index())};
    std::byte received{};
    EXPECT_THROW(
        ranks.exchange(std::array{Send{other, {&sent, 1}}}, std::array{Receive{other, {&received, 1}}},
                       []() -> bool { throw std::bad_alloc(); }),
        std::bad_alloc);
    EXPECT_EQ(std::to_integer<int>(received), 7 + other);
  });
}

TEST(Ranks, HalosComeFromAnySlab) { expect_halos_from_any_slab(Device::cpu()); }
TEST(Ranks, StripesOfLayersArrive) { expect_stripes(Device::cpu()); }
TEST(Ranks, SlabsReduceToTheBitsOfOneProcess) { expect_slabs_to_reduce_alike(Device::cpu()); }

using RanksOnGpu = GpuTest;
TEST_F(RanksOnGpu, HalosComeFromAnySlab) { expect_halos_from_any_slab(Device::gpu()); }
TEST_F(RanksOnGpu, StripesOfLayersArrive) { expect_stripes(Device::gpu()); }
TEST_F(RanksOnGpu, SlabsReduceToTheBitsOfOneProcess) { expect_slabs_to_reduce_alike(Device::gpu()); }

}  // namespace
}  // namespace isobit::test
