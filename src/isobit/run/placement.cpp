#include "isobit/run/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "isobit/io/setting.hpp"

namespace isobit {
namespace {

// Starting and ending the driver, on a card that is kept initialised.
constexpr double kGpuStartSeconds = 0.35;

// What one rank takes of a plan.
struct Share {
  double device_bytes;
  double host_bytes;
  double core_seconds;
  double gpu_seconds;
};

Share share_of(const Plan& plan, int ranks) {
  return {plan.device_bytes / ranks + (ranks > 1 ? plan.rank_bytes : 0), plan.host_bytes / ranks,
          plan.core_seconds / ranks, plan.gpu_seconds / ranks};
}

// Why `bytes` do not fit on the device, or nothing if they do.
std::string shortage(const Device& device, double bytes) {
  const auto available = static_cast<double>(device.available_bytes());
  if (bytes <= available) return "";
  return fmt::format("this case needs {} of {}memory{}, and {} is available", format_bytes(bytes),
                     device.is_gpu() ? "GPU " : "", device.ranks().count() > 1 ? " on each rank" : "",
                     format_bytes(available));
}

void require_memory(const Plan& plan, const Device& device, double bytes) {
  const std::string reason = shortage(device, bytes);
  if (!reason.empty()) throw InputError(plan.size_location, reason + "; " + plan.size_advice);
}

bool gpu_is_better(Plan& plan, const Share& share, const Device& cpu) {
  if (!plan.cpu_only_reason.empty()) return false;
  const Ranks& ranks = cpu.ranks();
  // Memory bandwidth and barriers keep a further thread from being worth a whole core.
  const int threads = std::min(cpu.threads(), plan.most_threads);
  const int whole_cores = std::min(threads, plan.independent_threads);
  const double cpu_seconds = share.core_seconds / (whole_cores + 0.6 * (threads - whole_cores));
  // Ranks that share a GPU take turns on it.
  const bool cpu_will_do = cpu_seconds < share.gpu_seconds * ranks.on_node() + kGpuStartSeconds &&
                           shortage(cpu, share.device_bytes + share.host_bytes).empty();
  if (ranks.agreed(cpu_will_do ? 1 : 0) == 1 || ranks.any(!gpu_obstacle().empty())) return false;
  const std::string reason = shortage(Device::gpu().among(ranks), share.device_bytes);
  if (!reason.empty()) plan.warnings.push_back(reason + ", so it runs on the CPU");
  return !ranks.any(!reason.empty());
}

}  // namespace

DeviceRequest DeviceRequest::named(const std::string& device, int threads, const Ranks& ranks) {
  const auto option = [](const char* name, Value value) {
    Value table;
    table[name] = std::move(value);
    return Setting::root(std::move(table))[name];
  };
  constexpr int kMostThreads = 4096;
  return {static_cast<Kind>(option("--device", device).choice({"auto", "cpu", "gpu"})),
          static_cast<int>(option("--threads", threads).integer(1, kMostThreads)), ranks};
}

Device choose_device(Plan& plan, const DeviceRequest& request) {
  using Kind = DeviceRequest::Kind;
  const int count = std::min(request.ranks.count(), plan.most_ranks);
  if (count < request.ranks.count()) {
    plan.warnings.push_back(fmt::format("this case can use only {} of the {} ranks; the others wait", count,
                                        request.ranks.count()));
  }
  const Share share = share_of(plan, count);
  const Device cpu = Device::cpu(request.threads).among(request.ranks.first(count));
  Device device = cpu;
  if (request.kind == Kind::kCpu || (request.kind == Kind::kAuto && !gpu_is_better(plan, share, cpu))) {
    require_memory(plan, cpu, share.device_bytes + share.host_bytes);
  } else {
    if (!plan.cpu_only_reason.empty()) throw InputError(plan.cpu_only_reason + "; use --device cpu");
    require_memory(plan, cpu, share.host_bytes);
    device = Device::gpu(request.threads).among(cpu.ranks());
    require_memory(plan, device, share.device_bytes);
  }
  // Or a rank that is ahead would allocate what the others still count on.
  cpu.ranks().wait();
  return device;
}

// The writer needs a core to itself. One that it shared with a thread of the solver would hold up all the
// others.
Sharing share_with_writing(const Plan& plan, const Device& device) {
  constexpr double kBytesPerSecond = 2e9;
  constexpr double kMostBehind = 256 << 20;
  const Share share = share_of(plan, device.ranks().count());
  const int others = std::max(device.threads() - 1, 1);
  const double delay = share.core_seconds / others - share.core_seconds / device.threads();
  const bool pays = device.is_gpu() ? plan.independent_threads <= others
                                    : device.threads() > 1 && delay < plan.snapshot_bytes / kBytesPerSecond;
  if (!pays) return {device};
  const double spare = static_cast<double>(device.host().available_bytes()) - share.host_bytes -
                       (device.is_gpu() ? 0 : share.device_bytes);
  const Device rest = device.is_gpu() ? Device::gpu(others) : Device::cpu(others);
  return {rest.among(device.ranks()), static_cast<std::size_t>(std::clamp(spare / 4, 0.0, kMostBehind))};
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.3g} {}", bytes, kUnits[unit]);
}

}  // namespace isobit
