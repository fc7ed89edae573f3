#include "isobit/compute/launched_ranks.hpp"

#include <algorithm>
#include <cstdlib>

#include "isobit/compute/device.hpp"
#include "isobit/compute/errors.hpp"

#ifdef ISOBIT_HAS_MPI
#include "isobit/compute/mpi_transport.hpp"
#endif

namespace isobit {
namespace {

// No other thread has started yet.
const char* variable(const char* name) { return std::getenv(name); }  // NOLINT(concurrency-mt-unsafe)

// Starting MPI takes longer than a small case does, so the launcher's variables are asked first.
bool several_were_launched() {
  const auto number = [](const char* name) {
    const char* value = variable(name);
    return value == nullptr ? -1 : std::strtol(value, nullptr, 10);
  };
  // Open MPI's launcher, MPICH's, and srun. srun without an MPI plug-in starts tasks that are independent.
  return number("OMPI_COMM_WORLD_SIZE") > 1 || number("PMI_SIZE") > 1 ||
         (number("PMIX_RANK") >= 0 && number("SLURM_STEP_NUM_TASKS") > 1);
}

}  // namespace

#ifdef ISOBIT_HAS_MPI

class LaunchedRanks::Mpi : public MpiTransport {};

LaunchedRanks::LaunchedRanks() : threads_(default_threads()) {
  if (!several_were_launched()) return;
  mpi_ = std::make_unique<Mpi>();
  ranks_ = mpi_->ranks();
  if (variable("OMP_NUM_THREADS") == nullptr) threads_ = std::max(1, threads_ / mpi_->sharing_cores());
  prefer_gpu(mpi_->index_on_node());
}

#else

class LaunchedRanks::Mpi {};

LaunchedRanks::LaunchedRanks() : threads_(default_threads()) {
  if (several_were_launched())
    throw InputError("this isobit was built without MPI; build it with -DISOBIT_MPI=ON, or run one process");
}

#endif

LaunchedRanks::~LaunchedRanks() = default;

int LaunchedRanks::conclude(const Ending& mine, const std::function<void(const Ending&)>& show) {
#ifdef ISOBIT_HAS_MPI
  if (mpi_) return mpi_->conclude(mine, show);
#endif
  show(mine);
  return mine.status;
}

}  // namespace isobit
