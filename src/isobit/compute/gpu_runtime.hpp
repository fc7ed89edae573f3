#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// The CUDA runtime as host code sees it. Defined in CUDA builds only; failures throw RunError.
namespace isobit::gpu {

/// Starts one of the visible GPUs, counting round, for this thread. Returns the reason if that fails.
std::string start(int number);
/// The number of the one that this thread uses.
int current();
int visible();
std::string name();
int multiprocessors();
std::uint64_t free_bytes();
void synchronize();

void* allocate_zeroed(std::size_t bytes);
void release(void* memory, std::size_t bytes) noexcept;
void zero(void* memory, std::size_t bytes);
/// Either side may be on the host or on the GPU.
void copy(void* to, const void* from, std::size_t bytes);
/// At least `bytes` of GPU memory, valid until this thread's next call.
void* scratch(std::size_t bytes);
/// The same on the host, where it is pinned: the GPU copies to it several times faster than to other memory.
void* pinned_scratch(std::size_t bytes);

/// Call after each kernel launch.
void check_launch();

}  // namespace isobit::gpu
