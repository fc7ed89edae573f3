#pragma once

#include <functional>
#include <memory>
#include <string>

#include "isobit/compute/ranks.hpp"

namespace isobit {

/// How a process's work ended: an exit status, and a message unless there is nothing to say.
struct Ending {
  int status = 0;
  std::string message;
};

/// The processes that mpirun or srun started together with this one. Without a launcher it is alone, and
/// MPI is never started.
class LaunchedRanks {
 public:
  /// Throws InputError if there are several and this build has no MPI.
  LaunchedRanks();
  LaunchedRanks(const LaunchedRanks&) = delete;
  LaunchedRanks& operator=(const LaunchedRanks&) = delete;
  ~LaunchedRanks();

  const Ranks& ranks() const { return ranks_; }
  /// The threads that this rank can have without taking cores from others, or OMP_NUM_THREADS.
  int threads() const { return threads_; }

  /// Every rank calls this last, and exits with the status returned. The first rank shows one failure, its
  /// own or another's. If a rank fails while others work on, the first gets its error from its next
  /// exchange, and ends them all here.
  int conclude(const Ending& mine, const std::function<void(const Ending&)>& show);

 private:
  class Mpi;

  std::unique_ptr<Mpi> mpi_;
  Ranks ranks_;
  int threads_;
};

}  // namespace isobit
