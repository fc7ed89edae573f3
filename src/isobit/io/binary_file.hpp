#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

namespace isobit {

/// A file that any threads may read at once, each at a place of its own.
class BinaryFile {
 public:
  /// Throws InputError if it cannot be opened.
  explicit BinaryFile(const std::filesystem::path& path);
  BinaryFile(const BinaryFile&) = delete;
  BinaryFile& operator=(const BinaryFile&) = delete;
  ~BinaryFile();

  int descriptor() const { return descriptor_; }
  /// Whether all of `room` could be filled.
  bool read(std::int64_t offset, std::span<std::byte> room) const;

 private:
  int descriptor_;
};

}  // namespace isobit
