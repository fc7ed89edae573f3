#include "isobit/io/write_queue.hpp"

namespace isobit {

WriteQueue::~WriteQueue() {
  std::unique_lock lock(mutex_);
  ending_ = true;
  lock.unlock();
  changed_.notify_all();
  thread_.join();
}

void WriteQueue::serve() {
  std::unique_lock lock(mutex_);
  while (!failure_) {
    changed_.wait(lock, [&] { return ending_ || !writes_.empty(); });
    if (ending_) return;
    const std::function<void()> make = std::move(writes_.front().make);
    std::exception_ptr failure;
    lock.unlock();
    try {
      make();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    bytes_ -= writes_.front().bytes;
    writes_.pop_front();
    changed_.notify_all();
  }
}

void WriteQueue::wait_until(std::unique_lock<std::mutex>& lock, const std::function<bool()>& ready) {
  changed_.wait(lock, [&] { return failure_ || ready(); });
  if (failure_) std::rethrow_exception(failure_);
}

void WriteQueue::add(std::size_t bytes, std::function<void()> write) {
  constexpr std::size_t kOverhead = 1024;
  bytes += kOverhead;
  std::unique_lock lock(mutex_);
  wait_until(lock, [&] { return writes_.empty() || bytes_ + bytes <= kMostBytes; });
  bytes_ += bytes;
  writes_.push_back({bytes, std::move(write)});
  changed_.notify_all();
}

void WriteQueue::finish() {
  std::unique_lock lock(mutex_);
  wait_until(lock, [&] { return writes_.empty(); });
}

}  // namespace isobit
