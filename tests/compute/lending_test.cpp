#include "isobit/compute/lending.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <cstring>
#include <random>
#include <stdexcept>
#include <thread>

#include "support/ranks.hpp"

namespace isobit::test {
namespace {

/// Each task squares a number that is its own on all ranks.
class Squares {
 public:
  /// `before` is told whether the task is a borrowed one.
  Squares(const Ranks& ranks, int count, std::function<void(bool)> before)
      : first_(std::int64_t{1000} * ranks.index() + 2), values_(count), before_(std::move(before)) {
    for (int index = 0; index < count; ++index) values_[index] = first_ + index;
  }

  std::int64_t run(const Device& device) {
    const auto square = [&](std::int64_t index, int /*worker*/) {
      before_(false);
      values_[index] *= values_[index];
    };
    const auto pack = [&](std::int64_t index, std::span<std::byte> parcel) {
      std::memcpy(parcel.data(), &values_[index], parcel.size());
    };
    const auto unpack = [&](std::int64_t index, std::span<const std::byte> parcel) {
      std::memcpy(&values_[index], parcel.data(), parcel.size());
    };
    const auto square_parcel = [&](std::span<std::byte> parcel, int /*worker*/) {
      before_(true);
      std::int64_t value = 0;
      std::memcpy(&value, parcel.data(), sizeof value);
      value *= value;
      std::memcpy(parcel.data(), &value, sizeof value);
    };
    return run_with_lending(device,
                            {std::ssize(values_), sizeof first_, square, pack, unpack, square_parcel});
  }

  void expect_done() const {
    for (int index = 0; index < std::ssize(values_); ++index)
      ASSERT_EQ(values_[index], (first_ + index) * (first_ + index));
  }

 private:
  std::int64_t first_;
  std::vector<std::int64_t> values_;
  std::function<void(bool)> before_;
};

// 21 ranks are more than lie within each other's reach.
TEST(Lending, EachTaskIsDoneOnce) {
  for (const int count : {1, 2, 3, 17, 21}) {
    std::atomic<std::int64_t> borrowed = 0;
    std::atomic<std::int64_t> done = 0;
    std::atomic<std::int64_t> given = 0;
    std::int64_t lent = 0;
    on_ranks(count, [&](const Ranks& ranks) {
      std::mt19937 random(ranks.index());
      for (int round = 0; round < 12; ++round) {
        const int tasks = static_cast<int>(random() % 3 * (random() % 40));
        given += tasks;
        Squares squares(ranks, tasks, [&](bool is_borrowed) {
          ++done;
          borrowed += is_borrowed ? 1 : 0;
          std::this_thread::yield();
        });
        const std::int64_t in_round = squares.run(Device::cpu(1 + ranks.index() % 2).among(ranks));
        squares.expect_done();
        if (ranks.is_first()) lent += in_round;
      }
    });
    EXPECT_EQ(done, given);
    EXPECT_EQ(lent, borrowed);
  }
}

// The first rank is slow until it gets help.
TEST(Lending, AnIdleRankHelpsABusyOne) {
  std::atomic<bool> helped = false;
  on_ranks(3, [&](const Ranks& ranks) {
    Squares squares(ranks, ranks.is_first() ? 900 : 0, [&](bool is_borrowed) {
      if (is_borrowed) helped = true;
      if (!helped) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    });
    EXPECT_GT(squares.run(Device::cpu().among(ranks)), 0);
    squares.expect_done();
  });
}

TEST(Lending, AFailedBorrowerEndsAll) {
  const auto body = [](const Ranks& ranks) {
    Squares(ranks, ranks.is_first() ? 900 : 0, [](bool is_borrowed) {
      if (is_borrowed) throw std::domain_error("no");
      std::this_thread::sleep_for(std::chrono::microseconds(500));
    }).run(Device::cpu().among(ranks));
  };
  EXPECT_THROW(on_ranks(2, body), std::domain_error);
}

}  // namespace
}  // namespace isobit::test
