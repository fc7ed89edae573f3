#pragma once

#include <cstdint>
#include <cstring>

#include "isobit/surface/rules/rule.hpp"
#include "isobit/surface/tiles/tally.hpp"
#include "isobit/surface/tiles/tiling.hpp"

// Copies between the lattice and a tile, a word at a time, in the form that a team's `copy` takes.
namespace isobit::surface {

inline constexpr std::uint64_t kEveryByte = 0x0101010101010101;

ISOBIT_INLINE std::uint64_t load_word(const State* bytes) {
#ifdef __CUDA_ARCH__
  return *reinterpret_cast<const std::uint64_t*>(bytes);
#else
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
#endif
}

ISOBIT_INLINE void store_word(State* bytes, std::uint64_t word) {
#ifdef __CUDA_ARCH__
  *reinterpret_cast<std::uint64_t*>(bytes) = word;
#else
  std::memcpy(bytes, &word, sizeof(word));
#endif
}

/// The bit kUnknown in each of a word's first `count` bytes.
ISOBIT_INLINE std::uint64_t unknown_in_first(int count) {
  if (count <= 0) return 0;
  return kUnknown * kEveryByte >> 8 * (kWordBytes - smaller(count, kWordBytes));
}

/// Fills a tile: walls beyond closed edges, and unknown sites in its rim and pads.
template <int kAxes>
struct TileLoad {
  struct Column {
    int to;
    /// As Tiling::stored_site.
    int from;
    bool whole;
    std::uint64_t unknown;
  };
  struct Row {
    int to;
    State filler;
    const State* from;  ///< null if it is all `filler`
  };

  const Tiling& tiling;
  const Tile& tile;
  const State* lattice;
  State* sites;
  State wall;
  int columns = tiling.strides[1] / kWordBytes;
  int plane_rows = tile.size[1] + 2 * tiling.pad[1];
  // The pad after a row lies in the next, so there is one row more.
  int rows = plane_rows * (tile.size[2] + 2 * tiling.pad[2]) + 1;

  ISOBIT_INLINE Column column(int index) const {
    const int per_cell = tiling.strides[0];
    const int first = index * kWordBytes - tiling.pad_bytes;
    const int rim = tiling.rim[0] * per_cell;
    const std::uint64_t unknown =
        unknown_in_first(rim - first) |
        (kUnknown * kEveryByte ^ unknown_in_first(tile.size[0] * per_cell - rim - first));
    const int home = tiling.stored_site((tile.corner[0] - tiling.stored_from[0]) * per_cell + first);
    if (unknown == kUnknown * kEveryByte) return {index * kWordBytes, 0, true, unknown};
    const int known = smaller(kWordBytes, tile.size[0] * per_cell - rim - first);
    const bool whole = home >= 0 && home % kWordBytes == 0 && home + known <= tiling.layout.row_sites();
    return {index * kWordBytes, home, whole, unknown};
  }

  ISOBIT_INLINE Row row(int index) const {
    const int plane = kAxes == 3 ? smaller(index, rows - 2) / plane_rows : 0;
    const int y = index - plane * plane_rows - tiling.pad[1];
    const int z = plane - tiling.pad[2];
    const int to = plane * tiling.strides[2] + (y + tiling.pad[1]) * tiling.strides[1];
    if (!is_known(1, y) || (kAxes == 3 && !is_known(2, z))) return {to, kUnknown, nullptr};
    const int home_y = tiling.stored(1, tile.corner[1] + y);
    const int home_z = kAxes == 3 ? tiling.stored(2, tile.corner[2] + z) : 0;
    return {to, wall, (home_y | home_z) < 0 ? nullptr : lattice + tiling.layout.row_start(home_y, home_z)};
  }

  ISOBIT_INLINE std::uint64_t get(const Column& column, const Row& row) const {
    if (row.from == nullptr) return row.filler * kEveryByte;
    if (column.whole) return load_word(row.from + column.from);
    std::uint64_t word = 0;
    for (int byte = 0, home = column.from; byte < kWordBytes; ++byte, home = tiling.next_stored_site(home))
      word |= std::uint64_t{is_within(home, 0, tiling.layout.row_sites()) ? row.from[home] : wall}
              << 8 * byte;
    return word;
  }

  ISOBIT_INLINE void put(const Column& column, const Row& row, std::uint64_t word, Worker& /*worker*/) const {
    store_word(sites + row.to + column.to, word | column.unknown);
  }

  const State* in_lattice(const Column& column, const Row& row) const {
    return row.from != nullptr && column.whole ? row.from + column.from : lattice;
  }

  ISOBIT_INLINE bool is_known(int axis, int coordinate) const {
    return is_within(coordinate, tiling.rim[axis], tile.size[axis] - 2 * tiling.rim[axis]);
  }
};

/// Writes a tile's core to the lattice, and fails the window if any of it is unknown.
template <int kAxes>
struct CoreStore {
  struct Column {
    int from;
    int to;
    /// How many sites are written one by one, where a word would not be aligned or would take in another
    /// core's.
    int singles;
    std::uint64_t checked;
  };
  struct Row {
    int from;
    State* to;
  };

  const Tiling& tiling;
  const Tile& tile;
  const State* sites;
  State* lattice;
  int columns = pieces(tile.core[0] * tiling.strides[0], kWordBytes);
  int rows = tile.core[1] * tile.core[2];

  ISOBIT_INLINE Column column(int index) const {
    const int per_cell = tiling.strides[0];
    const int from = index * kWordBytes;
    const int count = smaller(kWordBytes, tile.core[0] * per_cell - from);
    const int home =
        tiling.stored_site((tile.corner[0] + tiling.halo[0] - tiling.stored_from[0]) * per_cell + from);
    const bool whole =
        home % kWordBytes == 0 && count == smaller(kWordBytes, tiling.layout.row_sites() - home);
    return {from, home, whole ? 0 : count, unknown_in_first(count)};
  }
  ISOBIT_INLINE Row row(int index) const {
    const int plane = kAxes == 3 ? index / tile.core[1] : 0;
    const Cell cell{tiling.halo[0], tiling.halo[1] + index - plane * tile.core[1], tiling.halo[2] + plane};
    const auto home = [&](int axis) { return tiling.stored(axis, tile.corner[axis] + cell[axis]); };
    return {tiling.offset(cell), lattice + tiling.layout.row_start(home(1), kAxes == 3 ? home(2) : 0)};
  }
  ISOBIT_INLINE std::uint64_t get(const Column& column, const Row& row) const {
    return load_word(sites + row.from + column.from);
  }
  ISOBIT_INLINE void put(const Column& column, const Row& row, std::uint64_t word, Worker& worker) const {
    worker.saw_unknown |= (word & column.checked) != 0;
    if (column.singles == 0) return store_word(row.to + column.to, word);
    ISOBIT_SHORT_LOOP
    for (int byte = 0, home = column.to; byte < column.singles; ++byte, home = tiling.next_stored_site(home))
      row.to[home] = static_cast<State>(word >> 8 * byte);
  }
  const State* in_lattice(const Column& column, const Row& row) const { return row.to + column.to; }
};

}  // namespace isobit::surface
