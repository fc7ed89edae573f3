#include "isobit/compute/tasks.hpp"

#include <omp.h>

#include <exception>

namespace isobit {

void for_each_task(const Device& device, std::int64_t count,
                   const std::function<void(std::int64_t index, int worker)>& task) {
  if (count == 1 || device.threads() == 1) {
    for (std::int64_t index = 0; index < count; ++index) task(index, 0);
    return;
  }
  std::exception_ptr failure;
  std::int64_t failed_index = count;
#pragma omp parallel for schedule(dynamic) num_threads(device.threads())
  for (std::int64_t index = 0; index < count; ++index) {
    try {
      task(index, omp_get_thread_num());
    } catch (...) {
#pragma omp critical(isobit_task_failure)
      if (index < failed_index) {
        failed_index = index;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void for_each_share(int threads, std::int64_t count,
                    const std::function<void(std::int64_t first, std::int64_t last)>& share) {
#pragma omp parallel num_threads(threads)
  {
    const std::int64_t team = omp_get_num_threads();
    const std::int64_t member = omp_get_thread_num();
    share(count * member / team, count * (member + 1) / team);
  }
}

}  // namespace isobit
