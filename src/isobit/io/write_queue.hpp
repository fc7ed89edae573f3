#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace isobit {

/// Makes writes in order on a thread of its own, so that a run goes on while a file takes them.
/// Those that still wait when it is destroyed are dropped.
class WriteQueue {
 public:
  static constexpr std::size_t kMostBytes = std::size_t{256} << 20;

  WriteQueue() : thread_([this] { serve(); }) {}
  WriteQueue(const WriteQueue&) = delete;
  WriteQueue& operator=(const WriteQueue&) = delete;
  ~WriteQueue();

  /// `write` holds `bytes` of memory. Waits for room, and throws what an earlier write has thrown.
  void add(std::size_t bytes, std::function<void()> write);
  /// Waits until all are made, and throws likewise.
  void finish();

 private:
  struct Write {
    std::size_t bytes;
    std::function<void()> make;
  };

  void serve();
  void wait_until(std::unique_lock<std::mutex>& lock, const std::function<bool()>& ready);

  std::mutex mutex_;
  std::condition_variable changed_;
  /// The first stays here while it is made.
  std::deque<Write> writes_;
  std::size_t bytes_ = 0;
  std::exception_ptr failure_;
  bool ending_ = false;
  std::thread thread_;
};

}  // namespace isobit
