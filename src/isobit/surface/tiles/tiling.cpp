#include "isobit/surface/tiles/tiling.hpp"

#include "isobit/surface/tiles/share.hpp"

namespace isobit::surface {

Tiling uncut(const Share& share) {
  Cell first = share.first();
  Cell own = share.size();
  first[share.axis()] = share.tiled().first;
  own[share.axis()] = share.tiled().count;
  return {.size = share.lattice().size,
          .periodic = share.lattice().periodic,
          .first = first,
          .own = own,
          .layout = share.layout(),
          .stored_from = share.origin(),
          .stored_periodic = share.periodic(),
          .core = own,
          .count = {1, 1, 1}};
}

Tiling make_tiling(const Share& share, const Program& program, const Dynamics& dynamics, const Cell& core,
                   const Cell& halo) {
  const Lattice& lattice = share.lattice();
  Tiling tiling = uncut(share);
  tiling.core = core;
  tiling.halo = halo;
  for (int axis = 0; axis < 3; ++axis) {
    const int patch = 1 << dynamics.patch_bits[axis];
    if (core[axis] < tiling.own[axis] && core[axis] % patch == 0)
      tiling.shift[axis] = (tiling.first[axis] % patch + patch - halo[axis] % patch) % patch;
    tiling.count[axis] = pieces(tiling.own[axis] + tiling.shift[axis], core[axis]);
    tiling.rim[axis] = program.writes.reach(axis);
    tiling.pad[axis] = program.reads.reach(axis);
  }
  const auto in_words = [&](int cells) {
    return pieces(cells * lattice.sites_per_cell(), kWordBytes) * kWordBytes;
  };
  tiling.pad_bytes = in_words(tiling.pad[0]);
  const int row = tiling.pad_bytes + in_words(tiling.extent(0));
  tiling.strides = {lattice.sites_per_cell(), row, row * (tiling.extent(1) + 2 * tiling.pad[1])};
  tiling.origin = tiling.pad_bytes + tiling.pad[1] * row + tiling.pad[2] * tiling.strides[2];
  // One row more holds the pad after the last.
  tiling.bytes = tiling.strides[2] * (tiling.extent(2) + 2 * tiling.pad[2]) + row;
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
