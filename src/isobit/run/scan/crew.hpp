#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "isobit/run/scan/worker.hpp"

namespace isobit {

/// One rank's workers, and the runs that wait for them. Workers of one thread go on in the background
/// between calls, so that none waits for another's piece to end, here or on another rank. One that has a GPU
/// or many threads works on the caller's thread.
class ScanCrew {
 public:
  /// Each worker takes up to `group` runs at once.
  ScanCrew(const ScanSource& source, const Device& device, int workers, std::size_t group);
  ScanCrew(const ScanCrew&) = delete;
  ScanCrew& operator=(const ScanCrew&) = delete;
  ~ScanCrew() { pause(); }

  void add(std::int64_t run);
  /// Lets the work go on for some hundredths of a second, or for a piece. Returns the rows that it has made.
  std::vector<ScanRow> work();
  /// How many more runs it would take to fill every worker.
  std::int64_t room();
  /// The shares that are done of the runs under way.
  double progress();

  /// Stops every worker between pieces until the next `work`, and returns the rows made meanwhile.
  std::vector<ScanRow> settle();
  /// After `settle`: as ScanWorker::save.
  std::vector<std::int64_t> save(const Archive& archive);

 private:
  /// Does one piece, if there is work. The lock is held before and after.
  bool step(std::size_t worker, std::unique_lock<std::mutex>& lock);
  void serve(std::size_t worker);
  void pause();
  std::vector<ScanRow> take_rows();

  std::vector<ScanWorker> workers_;
  std::size_t group_;
  bool in_background_;
  std::thread background_;

  std::mutex mutex_;
  std::condition_variable work_came_;
  std::condition_variable work_ended_;
  std::deque<std::int64_t> waiting_;
  std::vector<ScanRow> rows_;
  std::vector<double> progress_;
  /// Runs that have been added and have no row yet.
  std::int64_t open_ = 0;
  bool pausing_ = false;
  std::exception_ptr failure_;
};

}  // namespace isobit
