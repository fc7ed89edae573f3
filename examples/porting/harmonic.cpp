// The sum of 1/i, on the CPU if g++ builds it and on the GPU if nvcc does. Usage: harmonic METHOD [BLOCKS
// THREADS]
//
//   serial   in order
//   shares   each thread adds a share, and the shares are added as they arrive: the order follows the threads
//   tree     in pairs: another order, whatever the threads
//   short    a tree that misses its last term: a bug
//   uneven   shares that miss what the threads do not divide: a bug that one thread hides

#include <cstdio>
#include <cstdlib>
#include <cstring>

#ifdef __CUDACC__
#define PORTABLE __host__ __device__
#else
#define PORTABLE
#endif

namespace {

constexpr int kTerms = 100003;

enum Method { kSerial, kShares, kTree, kShort, kUneven };

PORTABLE double serial_sum(int first, int last) {
  double total = 0;
  for (int i = first; i < last; ++i) total += 1.0 / (i + 1);
  return total;
}

// partial[level] holds the sum of the last whole group of 2^level terms.
PORTABLE double tree_sum(int count) {
  double partial[32] = {};
  for (int i = 0; i < count; ++i) {
    double group = 1.0 / (i + 1);
    int level = 0;
    for (; (i >> level) % 2 == 1; ++level) group += partial[level];
    partial[level] = group;
  }
  double total = 0;
  for (int level = 0; level < 31; ++level) total += (count >> level) % 2 == 1 ? partial[level] : 0;
  return total;
}

PORTABLE double share_of(Method method, int thread, int threads) {
  const int size = kTerms / threads;
  if (method == kUneven) return serial_sum(thread * size, (thread + 1) * size);
  if (method == kShares)
    return serial_sum(thread * size, thread + 1 < threads ? (thread + 1) * size : kTerms);
  if (thread > 0) return 0;
  return method == kSerial ? serial_sum(0, kTerms) : tree_sum(method == kShort ? kTerms - 1 : kTerms);
}

#ifdef __CUDACC__
__device__ double total_on_gpu;

__global__ void add_shares(Method method) {
  atomicAdd(&total_on_gpu, share_of(method, static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
                                    static_cast<int>(gridDim.x * blockDim.x)));
}
#endif

}  // namespace

int main(int count, char** words) {
  const char* const names[] = {"serial", "shares", "tree", "short", "uneven"};
  int method = 0;
  while (method <= kUneven && (count < 2 || std::strcmp(words[1], names[method]) != 0)) ++method;
  if (method > kUneven) return 2;
  const auto blocks = static_cast<int>(count > 3 ? std::strtol(words[2], nullptr, 10) : 1);
  const auto threads = static_cast<int>(count > 3 ? std::strtol(words[3], nullptr, 10) : 1);

  double total = 0;
#ifdef __CUDACC__
  add_shares<<<blocks, threads>>>(static_cast<Method>(method));
  if (cudaMemcpyFromSymbol(&total, total_on_gpu, sizeof(total)) != cudaSuccess) return 1;
#else
#pragma omp parallel for reduction(+ : total)
  for (int thread = 0; thread < blocks * threads; ++thread)
    total += share_of(static_cast<Method>(method), thread, blocks * threads);
#endif
  std::printf("total = %.17g\n", total);
}
