#pragma once

#include <atomic>

#include "isobit/advection/remap/cpu/bundle_remap.hpp"
#include "isobit/advection/remap/portion.hpp"
#include "isobit/compute/tasks.hpp"

namespace isobit::advection {

/// How a portion is divided into tasks. Each takes a strip, which is a range of positions, of some bundles.
struct Division {
  Division(const Portion& portion, int stride, int threads);

  bool is_lengthwise;
  int line_count;
  int lines_of_bundle;
  int lines_of_task;
  int strips;

  std::int64_t tasks() const { return std::int64_t{pieces(line_count, lines_of_task)} * strips; }
};

/// Returns false if a cell folds. There is a workspace for each thread.
template <class Remap>
bool remap_on_cpu(const Device& device, const Portion& portion, const Remap& remap,
                  const Passes<Remap>& passes, Workspace* workspaces) {
  constexpr std::int64_t kCellsWorthThreads = 8192;
  const std::int64_t cells = portion.cell_count();
  const std::int64_t size = cells * portion.line_count();
  if (size == 0) return true;
  const Device workers = size < kCellsWorthThreads ? Device::cpu() : device;
  const Division division(portion, remap.sweep.lines.stride, workers.threads());
  const auto edge = [&](std::int64_t strip) {
    return static_cast<int>(portion.cells[0] + cells * strip / division.strips);
  };
  std::atomic<bool> whole = true;
  for_each_task(workers, division.tasks(), [&](std::int64_t task, int worker) {
    const std::int64_t strip = task % division.strips;
    const int first = portion.lines[0] + static_cast<int>(task / division.strips) * division.lines_of_task;
    const int count = std::min(division.lines_of_task, portion.lines[1] - first);
    Workspace& workspace = workspaces[worker];
    BundleRemap<Remap> work(remap, passes, workspace);
    for (int done = 0; done < count; done += division.lines_of_bundle) {
      workspace.bundle.take(remap.sweep, first + done, std::min(division.lines_of_bundle, count - done),
                            division.is_lengthwise);
      if (!work.move(edge(strip), edge(strip + 1))) whole.store(false, std::memory_order_relaxed);
    }
  });
  return whole;
}

}  // namespace isobit::advection
