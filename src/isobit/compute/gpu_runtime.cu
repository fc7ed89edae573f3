#include "isobit/compute/gpu_runtime.hpp"

#include <memory>

#include "isobit/compute/cuda_check.cuh"

namespace isobit::gpu {
namespace {

__global__ void probe() {}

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

int multiprocessors() {
  int count = 0;
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, current()), "describe itself");
  return count;
}

std::uint64_t free_bytes() {
  std::size_t available = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&available, &total), "report its memory");
  return available;
}

void synchronize() { check(cudaDeviceSynchronize(), "finish its work"); }

void* allocate_zeroed(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), ("allocate " + std::to_string(bytes) + " bytes").c_str());
  zero(memory, bytes);
  return memory;
}

void release(void* memory) noexcept { cudaFree(memory); }

void zero(void* memory, std::size_t bytes) { check(cudaMemsetAsync(memory, 0, bytes), "clear memory"); }

void copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copy memory");
}

void* scratch(std::size_t bytes) {
  thread_local std::unique_ptr<void, decltype(&release)> memory(nullptr, release);
  thread_local std::size_t capacity = 0;
  if (bytes > capacity) {
    memory.reset(allocate_zeroed(2 * bytes));
    capacity = 2 * bytes;
  }
  return memory.get();
}

void check_launch() { check(cudaGetLastError(), "launch a kernel"); }

}  // namespace isobit::gpu
