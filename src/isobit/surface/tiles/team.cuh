#pragma once

#include "isobit/surface/tiles/team.hpp"

namespace isobit::surface {

/// The threads of a block, as a team; see HostTeam.
template <class Member>
class BlockTeam {
 public:
  __device__ int size() const { return static_cast<int>(blockDim.x); }

  template <class Phase>
  __device__ __forceinline__ void each(const Phase& phase) {
    phase(static_cast<int>(threadIdx.x), member_);
    __syncthreads();
  }

  template <class Phase>
  __device__ __forceinline__ bool any(const Phase& phase) {
    return __syncthreads_or(static_cast<int>(phase(static_cast<int>(threadIdx.x), member_))) != 0;
  }

  // A thread keeps to one column, and has several rows' loads in flight.
  template <class Copy>
  __device__ __forceinline__ void copy(const Copy& copy) {
    constexpr int kInFlight = 4;
    const int rank = static_cast<int>(threadIdx.x);
    const int width = min(size(), copy.columns);
    const int stride = size() / width;
    for (int at = rank < width * stride ? rank % width : copy.columns; at < copy.columns; at += width) {
      const auto column = copy.column(at);
      for (int first = rank / width; first < copy.rows; first += kInFlight * stride) {
        decltype(copy.row(0)) rows[kInFlight];
        std::uint64_t words[kInFlight];
#pragma unroll
        for (int turn = 0; turn < kInFlight; ++turn) {
          if (first + turn * stride >= copy.rows) continue;
          rows[turn] = copy.row(first + turn * stride);
          words[turn] = copy.get(column, rows[turn]);
        }
#pragma unroll
        for (int turn = 0; turn < kInFlight; ++turn) {
          if (first + turn * stride < copy.rows) copy.put(column, rows[turn], words[turn], member_);
        }
      }
    }
    __syncthreads();
  }

 private:
  Member member_{};
};

}  // namespace isobit::surface
