#pragma once

#include "isobit/surface/events/kernel/choice.hpp"
#include "isobit/surface/events/kernel/team.hpp"

// The teams of a GPU. The teams of one in cpu.cpp say what their functions do.
namespace isobit::surface::events {

inline constexpr int kWarp = 32;

/// Neighbouring lanes of a warp, which share the counts by class.
template <int kLanes>
class Lanes {
 public:
  static constexpr int kCensusAtOnce = 1;

  __device__ __forceinline__ void wait() const { __syncwarp(mask_); }
  template <class Work>
  __device__ __forceinline__ void share(Index count, const Work& work) const {
    ISOBIT_SHORT_LOOP
    for (Index index = lane_; index < count; index += kLanes) work(index);
  }
  __device__ __forceinline__ bool leads() const { return lane_ == 0; }
  // Nothing waits for an atomic operation whose result is not used.
  __device__ static void tally(std::int64_t& counter) {
    atomicAdd(reinterpret_cast<unsigned long long*>(&counter), 1ULL);
  }

  template <class Weight>
  __device__ __forceinline__ void add_columns(int rows, double* sums, const Weight& weight) const {
    constexpr int kOwn = kFan / kLanes;
    const int first = static_cast<int>(lane_) * kOwn;
    double columns[kOwn];
    for (int own = 0; own < kOwn; ++own) columns[own] = weight(first + own);
#pragma unroll 4
    for (int row = 1; row < rows; ++row) {
      for (int own = 0; own < kOwn; ++own) columns[own] += weight(row * kFan + first + own);
    }
#pragma unroll
    for (int column = 0; column < kFan; ++column)
      sums[column] = from_lane(columns[column % kOwn], column / kOwn);
  }
  // Shared memory has no quick atomic operations on 64 bits.
  __device__ static void move_bit(std::uint64_t& from, std::uint64_t& to, Index bit) {
    if (&from == &to) return;
    atomicXor(reinterpret_cast<unsigned*>(&from) + bit / 32, 1U << bit % 32);
    atomicXor(reinterpret_cast<unsigned*>(&to) + bit / 32, 1U << bit % 32);
  }
  __device__ static void move_one(std::int32_t& from, std::int32_t& to) {
    if (&from == &to) return;
    atomicAdd(&from, -1);
    atomicAdd(&to, 1);
  }

  // Each lane throws for one draw. Counting calls, not draws, lets the teams of a warp throw together.
  __device__ __forceinline__ Dice dice(const Random& random, std::int64_t draw) {
    if (calls_++ % kLanes == 0) {
      thrown_ = Dice::of(random, draw + lane_);
      first_ = static_cast<Index>(draw);
    }
    const Index lane = static_cast<Index>(draw) - first_;
    return {from_lane(thrown_.share, lane), from_lane(thrown_.lot, lane), from_lane(thrown_.wait, lane)};
  }

 private:
  template <class T>
  __device__ __forceinline__ T from_lane(T value, Index lane) const {
    return __shfl_sync(mask_, value, static_cast<int>(lane), kLanes);
  }

  Index lane_ = threadIdx.x % kLanes;
  Index mask_ = kLanes == kWarp ? ~0U : ~0U >> (kWarp - kLanes) << (threadIdx.x % kWarp - lane_);
  Index calls_ = 0;
  Index first_ = 0;
  Dice thrown_{};
};

/// The warps of a block, which share a tree.
class ThreadBlock : Lanes<kWarp> {
 public:
  using Lanes::dice;
  using Lanes::kCensusAtOnce;
  using Lanes::tally;

  /// Two counts in shared memory take turns, so that one may be read while the other grows.
  __device__ explicit ThreadBlock(Index* gathered) : gathered_(gathered) {
    if (leads()) gathered[0] = gathered[1] = 0;
    wait();
  }

  __device__ __forceinline__ static void wait() { __syncthreads(); }
  template <class Work>
  __device__ __forceinline__ static void share(Index count, const Work& work) {
    ISOBIT_SHORT_LOOP
    for (Index index = threadIdx.x; index < count; index += blockDim.x) work(index);
  }
  __device__ __forceinline__ static bool leads() { return threadIdx.x == 0; }

  template <class Rate>
  __device__ __forceinline__ static double recall(Index, const Influence&, const Rate& rate) {
    return rate();
  }
  template <class Make>
  __device__ __forceinline__ Index gather(Index count, Job* list, const Make& make) {
    const Index before = seen_;
    each(*this, count, [&](Index index) {
      Job job{};
      const Index made = make(index, job);
      if (made == 0) return;
      Job* end = list + (atomicAdd(gathered_ + turn_, made) - before);
      ISOBIT_SHORT_LOOP
      for (Index twin = 0; twin < made; ++twin) end[twin] = {job.leaf, job.cell, job.fit + twin, job.old_fit};
    });
    seen_ = other_seen_;
    other_seen_ = gathered_[turn_];
    turn_ ^= 1;
    return other_seen_ - before;
  }
  template <class Work>
  __device__ __forceinline__ void each_in_order(Index count, const Job* list, const Work& work) const {
    each(*this, count, [&](Index first) {
      const Index leaf = list[first].leaf;
      if (first > 0 && list[first - 1].leaf == leaf) return;
      ISOBIT_SHORT_LOOP
      for (Index index = first; index < count && list[index].leaf == leaf; ++index) work(index);
    });
  }
  // Several threads may compute one node, and then they write the same value.
  template <class Work>
  __device__ __forceinline__ Index climb(Index count, Index* list, const Work& work) const {
    each(*this, count, [&](Index index) { work(list[index] >>= kFanBits); });
    return count;
  }

 private:
  Index* gathered_;
  Index turn_ = 0;
  Index seen_ = 0;
  Index other_seen_ = 0;
};

}  // namespace isobit::surface::events
