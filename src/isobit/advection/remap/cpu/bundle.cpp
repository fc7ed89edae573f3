#include "isobit/advection/remap/cpu/bundle.hpp"

namespace isobit::advection {

void LineStarts::copy(int first, int count, double* rows, const double* array) const {
  read(first, count, rows, [array](std::int64_t index) { return array[index]; });
}

void LineStarts::write(int first, int count, const double* rows, double* array) const {
  for_each_run(first, count, [=](int place, std::int64_t index, int length) ISOBIT_INLINED {
    copy_run(length, array + index, [=](std::int64_t n) ISOBIT_INLINED { return rows[place + n]; });
  });
}

void Bundle::take(const Sweep& sweep, int first, int count, bool is_lengthwise) {
  lines = &sweep.lines;
  first_line = first;
  line_count = count;
  width = is_lengthwise ? 1 : pieces(count, kMostLanes) * kMostLanes;

  // Lines that differ only along earlier axes start side by side. Without such axes, all are evenly spaced.
  begin_layer(0);
  const bool is_spaced = lines->stride == 1;
  std::int64_t block = first / lines->stride;
  for (int done = 0, offset = first % lines->stride; done < count; offset = 0, ++block) {
    const int run = is_spaced ? count : std::min(count - done, lines->stride - offset);
    cells[0].add(block * lines->count * lines->stride + offset, run, is_spaced ? lines->count : 1);
    faces[0].add(block * (lines->count + 1) * lines->stride + offset, run, is_spaced ? lines->count + 1 : 1);
    done += run;
  }
  if (sweep.transverse) add_neighbours();
}

void Bundle::begin_layer(int layer) {
  cells[layer].clear(lines->stride, width);
  faces[layer].clear(lines->stride, width);
  layers = layer + 1;
}

void Bundle::add_neighbours() {
  // Lines that differ only along this axis form a row, and start evenly spaced.
  const int row_axis = lines->axis == 0 ? 1 : 0;
  const auto add = [&](int layer, const Line& line, int run) {
    cells[layer].add(line.cells, run, flow::stride_along(lines->cells, row_axis));
    faces[layer].add(line.faces, run,
                     flow::stride_along(flow::faces_of(lines->cells, lines->axis), row_axis));
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (!lines->has_neighbours(axis)) continue;
    const int layer = layers;
    neighbours.first_layer[axis] = layer;
    begin_layer(layer);
    begin_layer(layer + 1);
    double* weights = neighbours.weights[axis];
    for (int done = 0; done < line_count;) {
      // The neighbours of a row are a row too, but for those of its first and last line along it.
      const Line line = numbered_line(*lines, first_line + done);
      const int place = line.start[row_axis];
      const int rest = flow::size_along(lines->cells, row_axis) - place;
      const int run =
          std::min(line_count - done, axis != row_axis ? rest : (place == 0 ? 1 : std::max(rest - 1, 1)));
      std::fill_n(weights + done, run, transverse_weight(*lines, line, axis));
      for (int side = 0; side < 2; ++side) add(layer + side, beside(*lines, line, axis, 2 * side - 1), run);
      done += run;
    }
    std::fill(weights + line_count, weights + std::max(width, kMostLanes), weights[line_count - 1]);
  }
}

}  // namespace isobit::advection
