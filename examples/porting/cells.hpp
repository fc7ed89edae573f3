#pragma once

// The frame of a program that computes independent cells: on the CPU if g++ builds it, on the GPU if nvcc
// does.

#include <cstdio>

#ifdef __CUDACC__
#define PORTABLE __host__ __device__
#else
#define PORTABLE
#endif

constexpr int kCells = 4000;

/// Each program defines this.
PORTABLE double cell(int i);

#ifdef __CUDACC__
static __global__ void compute_cells(double* values) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < kCells) values[i] = cell(i);
}
#endif

inline int print_cells() {
  static double values[kCells];
#ifdef __CUDACC__
  double* on_gpu = nullptr;
  cudaMalloc(&on_gpu, sizeof(values));
  compute_cells<<<kCells / 128 + 1, 128>>>(on_gpu);
  if (cudaMemcpy(values, on_gpu, sizeof(values), cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
#else
  for (int i = 0; i < kCells; ++i) values[i] = cell(i);
#endif
  for (const double value : values) std::printf("%.17g\n", value);
  return 0;
}
