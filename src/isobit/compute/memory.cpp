#include "isobit/compute/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "isobit/compute/gpu_runtime.hpp"
#include "isobit/compute/tasks.hpp"

namespace isobit {
namespace {

constexpr std::align_val_t kCacheLine{64};
constexpr std::size_t kHugePage = std::size_t{2} << 20;
// From this size on, memory is mapped: it comes zeroed, in huge pages, near the thread that first writes it.
constexpr std::size_t kLargeBytes = kHugePage / 2;

// Linux aligns only a mapping of whole huge pages. Its ends would otherwise take hundreds of small faults.
std::size_t mapped_bytes(std::size_t bytes) {
  return std::max(bytes, (bytes + kHugePage - 1) / kHugePage * kHugePage);
}

// Threads take the shares that they take in a launch, so each finds its part in its own cache.
template <class Action>
void in_pieces(const Device& device, std::size_t bytes, const Action& action) {
  constexpr std::size_t kWorthThreads = std::size_t{128} << 10;
  if (device.threads() == 1 || bytes < kWorthThreads) return action(0, bytes);
  for_each_share(device.threads(), static_cast<std::int64_t>(bytes),
                 [&](std::int64_t first, std::int64_t last) { action(first, last - first); });
}

}  // namespace

void* allocate_zeroed(const Device& device, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  if constexpr (kHasCuda) {
    if (device.is_gpu()) return gpu::allocate_zeroed(bytes);
  }
  if (bytes < kLargeBytes) return std::memset(::operator new(bytes, kCacheLine), 0, bytes);
  void* memory =
      mmap(nullptr, mapped_bytes(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, mapped_bytes(bytes), MADV_HUGEPAGE);
  return memory;
}

void* enlarged(const Device& device, void* memory, std::size_t bytes, std::size_t new_bytes) {
  if (!device.is_gpu() && bytes >= kLargeBytes) {
    void* moved = mremap(memory, mapped_bytes(bytes), mapped_bytes(new_bytes), MREMAP_MAYMOVE);
    if (moved != MAP_FAILED) return moved;
  }
  void* larger = allocate_zeroed(device, new_bytes);
  copy_bytes(device, larger, memory, bytes);
  release(device, memory, bytes);
  return larger;
}

void release([[maybe_unused]] const Device& device, void* memory, std::size_t bytes) noexcept {
  if (memory == nullptr) return;
  if constexpr (kHasCuda) {
    if (device.is_gpu()) return gpu::release(memory, bytes);
  }
  if (bytes < kLargeBytes) return ::operator delete(memory, kCacheLine);
  munmap(memory, mapped_bytes(bytes));
}

void zero_bytes(const Device& device, void* memory, std::size_t bytes) {
  if (bytes == 0) return;
  if constexpr (kHasCuda) {
    if (device.is_gpu()) return gpu::zero(memory, bytes);
  }
  in_pieces(device, bytes, [&](std::size_t first, std::size_t count) {
    std::memset(static_cast<std::byte*>(memory) + first, 0, count);
  });
}

void copy_bytes(const Device& device, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  if constexpr (kHasCuda) {
    if (device.is_gpu()) return gpu::copy(to, from, bytes);
  }
  in_pieces(device, bytes, [&](std::size_t first, std::size_t count) {
    std::memcpy(static_cast<std::byte*>(to) + first, static_cast<const std::byte*>(from) + first, count);
  });
}

const void* seen_from_host([[maybe_unused]] const Device& device, const void* memory,
                           [[maybe_unused]] std::size_t bytes) {
  if constexpr (kHasCuda) {
    if (device.is_gpu()) {
      void* copy = gpu::pinned_scratch(bytes);
      copy_bytes(device, copy, memory, bytes);
      return copy;
    }
  }
  return memory;
}

}  // namespace isobit
