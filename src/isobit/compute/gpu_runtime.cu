#include "isobit/compute/gpu_runtime.hpp"

#include <array>
#include <atomic>
#include <memory>
#include <utility>

#include "isobit/compute/cuda_check.cuh"
#include "isobit/compute/shared_memory.cuh"

namespace isobit::gpu {
namespace {

__global__ void probe() {}

// Small buffers come from CUDA's pool, as cudaMalloc and cudaFree each take longer than many kernels do. But
// the pool takes 10 to 15 ms to start, so the first few do without. Those are listed here until they are
// freed.
constexpr std::size_t kLargestPooled = std::size_t{16} << 20;
std::array<std::atomic<void*>, 16> first_buffers{};
std::atomic<std::size_t> small_buffers = 0;

bool has_pool() {
  static const bool answer = [] {
    std::uint64_t kept_bytes = std::uint64_t{512} << 20;
    int number = 0;
    cudaMemPool_t pool = nullptr;
    const bool found =
        cudaGetDevice(&number) == cudaSuccess && cudaDeviceGetDefaultMemPool(&pool, number) == cudaSuccess &&
        cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes) == cudaSuccess;
    cudaGetLastError();  // a virtual GPU may have none
    return found;
  }();
  return answer;
}

bool strike_from_first(void* memory) {
  for (std::atomic<void*>& entry : first_buffers) {
    if (void* expected = memory; entry.compare_exchange_strong(expected, nullptr)) return true;
  }
  return false;
}

struct Scratch {
  void* memory = nullptr;
  std::size_t bytes = 0;

  ~Scratch() {
    if (memory != nullptr) release(memory, bytes);
  }
};

}  // namespace

std::string start(int number) {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) return "no NVIDIA driver is installed";
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) status = cudaSetDevice(number % count);
  // Asking for a kernel also finds a card that this build has no code for.
  cudaFuncAttributes attributes{};
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, probe);
  cudaGetLastError();
  return status == cudaSuccess ? "" : cudaGetErrorString(status);
}

int current() {
  int number = 0;
  check(cudaGetDevice(&number), "describe itself");
  return number;
}

int visible() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "describe itself");
  return count;
}

std::string name() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, current()), "describe itself");
  return properties.name;
}

int multiprocessors() { return attribute(cudaDevAttrMultiProcessorCount); }

std::uint64_t free_bytes() {
  std::size_t available = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&available, &total), "report its memory");
  return available;
}

void synchronize() { check(cudaDeviceSynchronize(), "finish its work"); }

void* allocate_zeroed(std::size_t bytes) {
  void* memory = nullptr;
  const bool is_small = bytes <= kLargestPooled;
  const std::size_t number = is_small ? small_buffers++ : 0;
  const bool is_first = is_small && number < first_buffers.size();
  check(is_small && !is_first && has_pool() ? cudaMallocAsync(&memory, bytes, nullptr)
                                            : cudaMalloc(&memory, bytes),
        ("allocate " + std::to_string(bytes) + " bytes").c_str());
  if (is_first) first_buffers[number] = memory;
  zero(memory, bytes);
  return memory;
}

void release(void* memory, std::size_t bytes) noexcept {
  if (bytes <= kLargestPooled && !strike_from_first(memory) && has_pool()) {
    cudaFreeAsync(memory, nullptr);
  } else {
    cudaFree(memory);
  }
}

void zero(void* memory, std::size_t bytes) { check(cudaMemsetAsync(memory, 0, bytes), "clear memory"); }

void copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copy memory");
}

void* scratch(std::size_t bytes) {
  thread_local Scratch held;
  if (bytes > held.bytes) {
    void* const smaller = std::exchange(held.memory, allocate_zeroed(2 * bytes));
    if (smaller != nullptr) release(smaller, held.bytes);
    held.bytes = 2 * bytes;
  }
  return held.memory;
}

void* pinned_scratch(std::size_t bytes) {
  thread_local std::unique_ptr<void, decltype(&cudaFreeHost)> held(nullptr, cudaFreeHost);
  thread_local std::size_t held_bytes = 0;
  if (bytes > held_bytes) {
    void* larger = nullptr;
    check(cudaMallocHost(&larger, bytes), "pin memory of the host");
    held.reset(larger);
    held_bytes = bytes;
  }
  return held.get();
}

void check_launch() { check(cudaGetLastError(), "launch a kernel"); }

}  // namespace isobit::gpu
