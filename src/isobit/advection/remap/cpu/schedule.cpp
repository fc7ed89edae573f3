#include "isobit/advection/remap/cpu/schedule.hpp"

namespace isobit::advection {

Division::Division(const Portion& portion, int stride, int threads) : line_count(portion.line_count()) {
  // A line by itself has a cost of starting. Many together must be transposed, unless they lie side by side.
  constexpr int kLongLine = 128;
  constexpr int kShortestStrip = 64;
  const int cells = portion.cell_count();
  is_lengthwise = stride < kMostLanes && cells >= (line_count < kMostLanes ? kMostLanes : kLongLine);
  const int wanted_tasks = threads == 1 ? 1 : 4 * threads;
  const int width = pieces(pieces(line_count, pieces(line_count, kWidestBundle)), kMostLanes) * kMostLanes;
  lines_of_bundle = is_lengthwise ? 1 : width;
  const int bundles = pieces(line_count, lines_of_bundle);
  lines_of_task = lines_of_bundle * std::max(1, bundles / (2 * wanted_tasks));
  const int shortest = is_lengthwise ? 4 * kPieceSites : kShortestStrip;
  strips = std::clamp(pieces(wanted_tasks, bundles), 1, std::max(1, cells / shortest));
}

}  // namespace isobit::advection
