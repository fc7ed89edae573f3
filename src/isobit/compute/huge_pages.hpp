#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace isobit {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// For host memory that has not been touched yet, which then takes one fault where it would take 512.
inline void prefer_huge_pages(void* memory, std::size_t bytes) {
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr)
    madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace isobit
