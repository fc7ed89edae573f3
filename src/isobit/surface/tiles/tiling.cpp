#include "isobit/surface/tiles/tiling.hpp"

#include <algorithm>
#include <limits>

#include "isobit/surface/tiles/share.hpp"

namespace isobit::surface {

namespace {

// A tile draws all the trials of each patch that it touches, and a window waits for the tile with the most.
// So halos begin where patches do. On a ring the last core runs on round the edge, and takes in the lattice's
// short patch, which would otherwise add one to the halos on both sides.
void cut_axis(int axis, int patch, bool is_ring, Tiling& tiling) {
  const int core = tiling.core[axis];
  const int own = tiling.own[axis];
  const int offset = tiling.halo[axis] % patch;
  const bool aligns = core < own && core % patch == 0;
  if (aligns && is_ring) tiling.first[axis] = offset;
  if (aligns) tiling.shift[axis] = (tiling.first[axis] % patch + patch - offset) % patch;
  tiling.count[axis] = pieces(own + tiling.shift[axis], core);
  int& last = tiling.last_start[axis];
  last = (tiling.count[axis] - 1) * core - tiling.shift[axis];
  if (aligns && is_ring && core > patch && own - last < patch) last -= patch;
}

// Along an axis that one core spans, no trial comes from outside the tile.
void drop_needless_halos(const Share& share, const Program& program, const Dynamics& dynamics,
                         Tiling& tiling) {
  // Longer axes lose little to their halos, and wrap only while the tables stay small.
  constexpr int kMostHalos = 16;
  constexpr int kFewProcesses = 256;
  const auto processes = static_cast<int>(program.processes.size());
  Cell axes{0, 1, 2};
  std::ranges::sort(axes, {}, [&](int axis) { return tiling.size[axis]; });
  for (const int axis : axes) {
    const int size = tiling.size[axis];
    const int reach = program.reads.reach(axis);
    if (tiling.core[axis] < size || (share.is_split() && axis == share.axis())) continue;
    const int most = size / kMostHalos <= tiling.halo[axis] ? kMostProcesses : kFewProcesses;
    if (!tiling.periodic[axis] || reach == 0) {
      tiling.halo[axis] = axis == 0 ? pieces(reach, kWordBytes) * kWordBytes : reach;
    } else if (dynamics.mode == Mode::kAsynchronous &&
               SiteMap::classes(size, reach) <= most / (tiling.variants * processes)) {
      tiling.add_wrap(axis, size, reach, processes);
      tiling.halo[axis] = 0;
    } else {
      continue;
    }
    tiling.rim[axis] = tiling.pad[axis] = 0;
  }
}

}  // namespace

double Tiling::tried_cells() const {
  double cells = 1;
  for (int axis = 0; axis < 3; ++axis)
    cells *= periodic[axis] ? extent(axis) : smaller(extent(axis), size[axis]);
  return cells;
}

Tiling uncut(const Share& share) {
  Tiling tiling;
  tiling.size = share.lattice().size;
  tiling.periodic = share.lattice().periodic;
  tiling.first = share.first();
  tiling.own = share.size();
  tiling.first[share.axis()] = share.tiled().first;
  tiling.own[share.axis()] = share.tiled().count;
  tiling.layout = share.layout();
  tiling.stored_from = share.origin();
  tiling.stored_periodic = share.periodic();
  tiling.core = tiling.own;
  tiling.count = {1, 1, 1};
  return tiling;
}

Tiling make_tiling(const Share& share, const Program& program, const Dynamics& dynamics, const Cell& core,
                   const Cell& halo) {
  const Lattice& lattice = share.lattice();
  Tiling tiling = uncut(share);
  tiling.core = core;
  tiling.halo = halo;
  for (int axis = 0; axis < 3; ++axis) {
    cut_axis(axis, 1 << dynamics.patch_bits[axis], lattice.periodic[axis] && !share.is_split(), tiling);
    tiling.rim[axis] = program.writes.reach(axis);
    tiling.pad[axis] = program.reads.reach(axis);
  }
  drop_needless_halos(share, program, dynamics, tiling);
  const auto in_words = [&](int cells) {
    return pieces<std::int64_t>(std::int64_t{cells} * lattice.sites_per_cell(), kWordBytes) * kWordBytes;
  };
  const std::int64_t row = in_words(tiling.pad[0]) + in_words(tiling.extent(0));
  const std::int64_t plane = row * (tiling.extent(1) + 2 * tiling.pad[1]);
  // One row more holds the pad after the last.
  const double bytes = 1.0 * plane * (tiling.extent(2) + 2 * tiling.pad[2]) + 1.0 * row;
  tiling.bytes = static_cast<int>(std::min<double>(bytes, std::numeric_limits<int>::max()));
  if (tiling.bytes < bytes) return tiling;
  tiling.pad_bytes = static_cast<int>(in_words(tiling.pad[0]));
  tiling.strides = {lattice.sites_per_cell(), static_cast<int>(row), static_cast<int>(plane)};
  tiling.origin = tiling.pad_bytes + tiling.pad[1] * tiling.strides[1] + tiling.pad[2] * tiling.strides[2];
  return tiling;
}

int most_spans(const Tiling& tiling, int axis, int length) {
  const int step = axis == 0 ? 1 : tiling.count[0] * (axis == 1 ? 1 : tiling.count[1]);
  const auto spans_of = [&](int index) {
    return Spans(tiling, tiling.tile(index * step), axis, length).count();
  };
  // Away from the lattice's edges, tiles repeat after `length` at the latest.
  const int unlike = length / (tiling.core[axis] % length == 0 ? length : 1) +
                     pieces(tiling.halo[axis], tiling.core[axis]) + 2;
  int most = 0;
  for (int index = 0; index < smaller(unlike, tiling.count[axis]); ++index) {
    most = larger(most, larger(spans_of(index), spans_of(tiling.count[axis] - 1 - index)));
  }
  return most;
}

}  // namespace isobit::surface
