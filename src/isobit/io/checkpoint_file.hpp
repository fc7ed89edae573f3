#pragma once

#include <filesystem>
#include <fstream>

#include "isobit/io/archive.hpp"
#include "isobit/io/mapped_file.hpp"
#include "isobit/io/write_queue.hpp"

// A checkpoint is a signature, the format's version, an archive, and the stamp of all that.
namespace isobit {

/// The version of summary.json, result.h5 and checkpoints. Later releases open every earlier one.
inline constexpr int kFormatVersion = 1;

/// Writes beside `path`, which stays as it was until `commit`. Throws RunError.
class CheckpointWriter {
 public:
  /// `host` and `most_behind` are as in WriteQueue::allow.
  CheckpointWriter(std::filesystem::path path, const Device& host, std::size_t most_behind);
  CheckpointWriter(const CheckpointWriter&) = delete;
  CheckpointWriter& operator=(const CheckpointWriter&) = delete;
  ~CheckpointWriter();

  void write(std::span<const std::byte> bytes);
  /// Replaces the file in one step. A durable one would outlast a power cut.
  void commit(bool durable);

 private:
  void put(std::span<const std::byte> bytes);
  void check() const;

  Device host_;
  std::filesystem::path path_;
  std::filesystem::path draft_;
  std::ofstream file_;
  /// Last, so that its thread ends before what it writes to.
  WriteQueue writes_;
};

class CheckpointReader {
 public:
  /// Throws InputError if the file is newer than this release or, where it is to be verified, damaged.
  CheckpointReader(const std::filesystem::path& path, bool verify);

  /// It must not outlive this.
  Archive archive() const { return Archive(body_); }

 private:
  MappedFile file_;
  std::span<const std::byte> body_;
};

}  // namespace isobit
