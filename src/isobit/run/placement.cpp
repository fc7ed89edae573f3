#include "isobit/run/placement.hpp"

#include <fmt/format.h>

#include <array>

namespace isobit {
namespace {

// Starting and ending the driver, on a card that is kept initialised.
constexpr double kGpuStartSeconds = 0.35;

// Why `bytes` do not fit on the device, or nothing if they do.
std::string shortage(const Device& device, double bytes) {
  const auto available = static_cast<double>(device.available_bytes());
  if (bytes <= available) return "";
  return fmt::format("this case needs {} of {}memory, and {} is available", format_bytes(bytes),
                     device.is_gpu() ? "GPU " : "", format_bytes(available));
}

void require_memory(const Plan& plan, const Device& device, double bytes) {
  const std::string reason = shortage(device, bytes);
  if (!reason.empty()) throw InputError(plan.size_location, reason + "; " + plan.size_advice);
}

bool gpu_is_better(Plan& plan, const Device& cpu) {
  if (!plan.cpu_only_reason.empty()) return false;
  // Memory bandwidth and barriers keep a further thread from being worth a whole core.
  const double cpu_seconds = plan.core_seconds / (1 + 0.6 * (cpu.threads() - 1));
  const bool cpu_will_do = cpu_seconds < plan.gpu_seconds + kGpuStartSeconds &&
                           shortage(cpu, plan.device_bytes + plan.host_bytes).empty();
  if (cpu_will_do || !gpu_obstacle().empty()) return false;
  const std::string reason = shortage(Device::gpu(), plan.device_bytes);
  if (!reason.empty()) plan.warnings.push_back(reason + ", so it runs on the CPU");
  return reason.empty();
}

}  // namespace

Device choose_device(Plan& plan, const DeviceRequest& request) {
  using Kind = DeviceRequest::Kind;
  const Device cpu = Device::cpu(request.threads);
  if (request.kind == Kind::kCpu || (request.kind == Kind::kAuto && !gpu_is_better(plan, cpu))) {
    require_memory(plan, cpu, plan.device_bytes + plan.host_bytes);
    return cpu;
  }
  if (!plan.cpu_only_reason.empty()) throw InputError(plan.cpu_only_reason + "; use --device cpu");
  require_memory(plan, cpu, plan.host_bytes);
  const Device gpu = Device::gpu(request.threads);
  require_memory(plan, gpu, plan.device_bytes);
  return gpu;
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.3g} {}", bytes, kUnits[unit]);
}

}  // namespace isobit
