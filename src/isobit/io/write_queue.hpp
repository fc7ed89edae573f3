#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <span>
#include <thread>

#include "isobit/compute/buffer.hpp"

namespace isobit {

/// Makes writes in order on a thread of its own, so that a run goes on while a file takes them.
/// Those that still wait when it is destroyed are dropped.
class WriteQueue {
 public:
  using Write = std::function<void(std::span<const std::byte>)>;

  WriteQueue() = default;
  WriteQueue(const WriteQueue&) = delete;
  WriteQueue& operator=(const WriteQueue&) = delete;
  ~WriteQueue();

  /// Lets it hold copies of `most_bytes`, which the threads of `host` make. Call it before any write. Without
  /// it, and for the first few megabytes in any case, writes are made at once.
  void allow(const Device& host, std::size_t most_bytes) {
    host_ = host;
    most_bytes_ = most_bytes / kGrain * kGrain;
  }
  /// `write` gets the bytes in one or more pieces, which split no number. Waits for room, and throws what an
  /// earlier write has thrown.
  void add(std::span<const std::byte> bytes, const Write& write);
  /// Waits until all are made, and throws likewise.
  void finish();

 private:
  /// Pieces take whole grains of the ring, which also limits how many can wait.
  static constexpr std::size_t kGrain = 1024;

  struct Piece {
    /// In the ring, counting on through its turns.
    std::size_t position;
    std::size_t size;
    Write write;
  };

  void add_piece(std::span<const std::byte> bytes, const Write& write);
  void serve();
  void wait_until(std::unique_lock<std::mutex>& lock, const std::function<bool()>& ready);

  Device host_ = Device::cpu();
  std::size_t most_bytes_ = 0;
  std::size_t bytes_added_ = 0;
  Buffer<std::byte> ring_;

  std::mutex mutex_;
  std::condition_variable changed_;
  /// The first stays here while it is written.
  std::deque<Piece> pieces_;
  std::exception_ptr failure_;
  bool ending_ = false;
  std::thread thread_;
};

}  // namespace isobit
