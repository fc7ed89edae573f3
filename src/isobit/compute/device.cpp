#include "isobit/compute/device.hpp"

#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "isobit/compute/errors.hpp"
#include "isobit/compute/extent.hpp"
#include "isobit/compute/gpu_runtime.hpp"

namespace isobit {
namespace {

// The rest of the first line that starts with `label`, past its separator.
std::string labelled_value(const char* file, std::string_view label) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(label)) {
      return line.substr(std::min(line.size(), line.find_first_not_of(" \t:", label.size())));
    }
  }
  return "";
}

// Batch systems and containers set their limits on the process's control group or on one above it.
std::uint64_t control_group_limit() {
  std::uint64_t lowest = UINT64_MAX;
  for (std::filesystem::path group = labelled_value("/proc/self/cgroup", "0::");;
       group = group.parent_path()) {
    std::uint64_t limit = 0;
    if (std::ifstream("/sys/fs/cgroup" / group.relative_path() / "memory.max") >> limit) {
      lowest = std::min(lowest, limit);
    }
    if (!group.has_relative_path()) return lowest;
  }
}

std::uint64_t available_host_bytes() {
  const std::string kilobytes = labelled_value("/proc/meminfo", "MemAvailable");
  const std::uint64_t available = kilobytes.empty() ? UINT64_MAX : std::stoull(kilobytes) * 1024;
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<std::uint64_t>({available, control_group_limit(), address_space.rlim_cur});
}

int preferred_gpu = 0;

}  // namespace

void prefer_gpu(int number) { preferred_gpu = number; }

const std::string& gpu_obstacle() {
  static const std::string obstacle = []() -> std::string {
    if constexpr (kHasCuda) return gpu::start(preferred_gpu);
    return "this isobit was built without CUDA";
  }();
  return obstacle;
}

int default_threads() { return omp_get_max_threads(); }

Device Device::gpu(int threads) {
  if (!gpu_obstacle().empty())
    throw InputError("no GPU can be used: " + gpu_obstacle() + "; use --device cpu");
  return {true, threads};
}

std::string Device::name() const {
  if constexpr (kHasCuda) {
    if (is_gpu_) return gpu::name();
  }
  return labelled_value("/proc/cpuinfo", "model name");
}

std::uint64_t Device::available_bytes() const {
  if constexpr (kHasCuda) {
    if (is_gpu_) return gpu::free_bytes() / pieces(ranks_.on_node(), gpu::visible());
  }
  return available_host_bytes() / ranks_.on_node();
}

void Device::synchronize() const {
  if constexpr (kHasCuda) {
    if (is_gpu_) gpu::synchronize();
  }
}

}  // namespace isobit
