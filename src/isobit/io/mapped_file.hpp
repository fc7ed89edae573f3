#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

#include "isobit/compute/device.hpp"

namespace isobit {

/// What tells a file's first bytes from others.
struct FileStamp {
  std::uint64_t length = 0;
  std::array<std::uint64_t, 2> hash{};

  friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

/// A file's bytes, read as they are touched. They stay valid if the file is replaced or removed.
class MappedFile {
 public:
  /// Throws InputError if it cannot be read.
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::span<const std::byte> bytes() const { return bytes_; }
  /// Of its first `most` bytes, by the threads of `host`.
  FileStamp stamp(const Device& host, std::uint64_t most) const;

 private:
  std::span<std::byte> bytes_;
};

/// As MappedFile::stamp. Throws InputError if it cannot be read.
FileStamp stamp_of(const std::filesystem::path& path, const Device& host, std::uint64_t most = UINT64_MAX);

/// Waits until a file, or a folder's list of files, would outlast a power cut. Throws RunError.
void flush_to_disk(const std::filesystem::path& path);

}  // namespace isobit
