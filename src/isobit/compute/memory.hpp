#pragma once

#include <cstddef>

#include "isobit/compute/device.hpp"

// Untyped memory on a device. Buffer is the typed owner.
namespace isobit {

/// Aligned to 64 bytes or more.
void* allocate_zeroed(const Device& device, std::size_t bytes);
/// The same memory or other, with the values that it had and then zeros.
void* enlarged(const Device& device, void* memory, std::size_t bytes, std::size_t new_bytes);
void release(const Device& device, void* memory, std::size_t bytes) noexcept;
void zero_bytes(const Device& device, void* memory, std::size_t bytes);
/// Either side may be on the host or on `device`. The ranges must not overlap.
void copy_bytes(const Device& device, void* to, const void* from, std::size_t bytes);
/// A piece of memory itself, or for a GPU's a copy that lasts until this thread's next call.
const void* seen_from_host(const Device& device, const void* memory, std::size_t bytes);

}  // namespace isobit
