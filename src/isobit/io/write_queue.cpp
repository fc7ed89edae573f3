#include "isobit/io/write_queue.hpp"

#include <algorithm>

namespace isobit {

WriteQueue::~WriteQueue() {
  std::unique_lock lock(mutex_);
  ending_ = true;
  lock.unlock();
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void WriteQueue::serve() {
  std::unique_lock lock(mutex_);
  while (!failure_) {
    changed_.wait(lock, [&] { return ending_ || !pieces_.empty(); });
    if (ending_) return;
    const Piece& piece = pieces_.front();
    std::exception_ptr failure;
    lock.unlock();
    try {
      piece.write({ring_.data() + piece.position % most_bytes_, piece.size});
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    pieces_.pop_front();
    changed_.notify_all();
  }
}

void WriteQueue::wait_until(std::unique_lock<std::mutex>& lock, const std::function<bool()>& ready) {
  changed_.wait(lock, [&] { return failure_ || ready(); });
  if (failure_) std::rethrow_exception(failure_);
}

void WriteQueue::add_piece(std::span<const std::byte> bytes, const Write& write) {
  std::unique_lock lock(mutex_);
  // An empty ring starts afresh, so that a writer that keeps up touches little of its memory.
  std::size_t position =
      pieces_.empty() ? 0 : pieces_.back().position + (pieces_.back().size / kGrain + 1) * kGrain;
  if (position % most_bytes_ + bytes.size() > most_bytes_) position += most_bytes_ - position % most_bytes_;
  wait_until(lock, [&] {
    return pieces_.empty() || position + bytes.size() <= pieces_.front().position + most_bytes_;
  });
  lock.unlock();
  copy_bytes(host_, ring_.data() + position % most_bytes_, bytes.data(), bytes.size());
  lock.lock();
  pieces_.push_back({position, bytes.size(), write});
  changed_.notify_all();
}

void WriteQueue::add(std::span<const std::byte> bytes, const Write& write) {
  constexpr std::size_t kWorthThread = std::size_t{4} << 20;
  constexpr std::size_t kLargestPiece = std::size_t{8} << 20;
  bytes_added_ += bytes.size();
  if (most_bytes_ == 0 || bytes_added_ < kWorthThread) return write(bytes);
  if (!thread_.joinable()) {
    ring_ = Buffer<std::byte>(host_, most_bytes_);
    thread_ = std::thread([this] { serve(); });
  }
  do {
    const std::size_t size = std::min({bytes.size(), kLargestPiece, most_bytes_});
    add_piece(bytes.first(size), write);
    bytes = bytes.subspan(size);
  } while (!bytes.empty());
}

void WriteQueue::finish() {
  std::unique_lock lock(mutex_);
  wait_until(lock, [&] { return pieces_.empty(); });
}

}  // namespace isobit
