#include "isobit/run/scan/crew.hpp"

#include <numeric>

#include "isobit/compute/tasks.hpp"
#include "isobit/io/stopwatch.hpp"

namespace isobit {
namespace {

constexpr std::chrono::duration<double> kRound{0.03};

}  // namespace

ScanCrew::ScanCrew(const ScanSource& source, const Device& device, int workers, std::size_t group)
    : group_(group), in_background_(!device.is_gpu() && device.threads() == 1), progress_(workers) {
  workers_.reserve(workers);
  for (int worker = 0; worker < workers; ++worker) workers_.emplace_back(source, device);
}

void ScanCrew::add(std::int64_t run) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(run);
  ++open_;
  work_came_.notify_one();
}

bool ScanCrew::step(std::size_t worker, std::unique_lock<std::mutex>& lock) {
  ScanWorker& one = workers_[worker];
  std::vector<std::int64_t> runs;
  for (; one.idle() && !waiting_.empty() && runs.size() < group_; waiting_.pop_front())
    runs.push_back(waiting_.front());
  if (one.idle() && runs.empty()) return false;
  lock.unlock();
  if (!runs.empty()) one.take(runs);
  std::vector<ScanRow> rows = one.advance();
  const double shares = one.progress();
  lock.lock();
  progress_[worker] = shares;
  open_ -= std::ssize(rows);
  std::ranges::move(rows, std::back_inserter(rows_));
  if (open_ == 0) work_ended_.notify_all();
  return true;
}

void ScanCrew::serve(std::size_t worker) {
  try {
    std::unique_lock lock(mutex_);
    while (!pausing_) {
      if (!step(worker, lock)) work_came_.wait(lock);
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
  }
}

std::vector<ScanRow> ScanCrew::work() {
  std::unique_lock lock(mutex_);
  if (!in_background_) {
    const Stopwatch watch;
    while (step(0, lock) && watch.seconds() < kRound.count()) continue;
    return take_rows();
  }
  if (!background_.joinable()) {
    pausing_ = false;
    // OpenMP's threads, since they honour the user's binding to cores.
    background_ = std::thread([this] {
      for_each_task(Device::cpu(static_cast<int>(workers_.size())), std::ssize(workers_),
                    [this](std::int64_t worker, int /*thread*/) { serve(worker); });
    });
  }
  work_ended_.wait_for(lock, kRound, [&] { return open_ == 0; });
  return take_rows();
}

std::vector<ScanRow> ScanCrew::take_rows() {
  if (failure_) std::rethrow_exception(failure_);
  return std::exchange(rows_, {});
}

std::int64_t ScanCrew::room() {
  const std::scoped_lock lock(mutex_);
  return static_cast<std::int64_t>(workers_.size() * group_) - open_;
}

double ScanCrew::progress() {
  const std::scoped_lock lock(mutex_);
  return std::accumulate(progress_.begin(), progress_.end(), 0.0);
}

void ScanCrew::pause() {
  if (!background_.joinable()) return;
  std::unique_lock lock(mutex_);
  pausing_ = true;
  lock.unlock();
  work_came_.notify_all();
  background_.join();
}

std::vector<ScanRow> ScanCrew::settle() {
  pause();
  return take_rows();
}

std::vector<std::int64_t> ScanCrew::save(const Archive& archive) {
  std::vector<std::int64_t> runs;
  for (ScanWorker& worker : workers_) std::ranges::copy(worker.save(archive), std::back_inserter(runs));
  return runs;
}

}  // namespace isobit
