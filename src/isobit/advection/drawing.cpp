#include "isobit/advection/drawing.hpp"

namespace isobit::advection {
namespace {

// A picture has fewer pixels along a side, so no more cells are collected.
constexpr int kMostCells = 1024;

std::vector<double> thinned(const std::vector<double>& edges, int stride) {
  std::vector<double> kept;
  for (std::size_t edge = 0; edge + 1 < edges.size(); edge += stride) kept.push_back(edges[edge]);
  kept.push_back(edges.back());
  return kept;
}

template <class T>
std::vector<T> row_of(const Terrain& terrain, const T* values, std::int64_t first) {
  std::vector<T> row(terrain.cells().extent.x);
  copy_bytes(terrain.device(), row.data(), values + first, row.size() * sizeof(T));
  return row;
}

}  // namespace

void draw(const Terrain& terrain, const double* values, const std::string& name, Recorder& recorder) {
  const Ranks& ranks = terrain.device().ranks();
  if (terrain.model().domain().dimensions == 1 || !ranks.any(ranks.is_first() && recorder.wants_pictures()))
    return;
  const Extent whole = terrain.model().domain().cells();
  const Cells& cells = terrain.cells();
  const int columns_apart = std::max(1, whole.x / kMostCells);
  const int rows_apart = std::max(1, whole.y / kMostCells);
  const std::int64_t slab_start = terrain.slab().first * flow::stride_along(whole, terrain.slab_axis());
  const auto produce = [&](const Ranks::Sink<double>& sink) {
    for (int row = 0; row < whole.y; row += rows_apart) {
      const std::int64_t first = whole.index(0, row, whole.z / 2) - slab_start;
      if (first < 0 || first >= cells.extent.size()) continue;
      const std::vector<double> line = row_of(terrain, values, first);
      const std::vector<CellKind> kinds =
          cells.kinds != nullptr ? row_of(terrain, cells.kinds, first) : std::vector<CellKind>();
      std::vector<double> shown;
      for (int column = 0; column < whole.x; column += columns_apart)
        shown.push_back(kinds.empty() || kinds[column] == CellKind::kFluid ? line[column] : NAN);
      sink(shown);
    }
  };
  std::vector<double> layer;
  if (ranks.is_first())
    layer.reserve(std::size_t{1} * pieces(whole.x, columns_apart) * pieces(whole.y, rows_apart));
  ranks.funnel<double>(
      produce, [&](std::span<const double> row) { layer.insert(layer.end(), row.begin(), row.end()); });
  if (!ranks.is_first()) return;
  const auto& edges = terrain.whole_mesh().edges;
  recorder.picture(name, {thinned(edges[0], columns_apart), thinned(edges[1], rows_apart), layer});
}

}  // namespace isobit::advection
