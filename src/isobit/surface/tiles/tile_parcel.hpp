#pragma once

#include <cstddef>
#include <span>

#include "isobit/surface/tiles/tile_job.hpp"

namespace isobit::surface {

/// A tile that travels to another rank, with its halo. There it is a small lattice of its own, on which the
/// tile is run in place.
struct TileParcel {
  /// The owner's, but for where the lattice lies in memory.
  TileJob job;
  Tile tile;
  State* lattice = nullptr;

  static std::size_t bytes(const TileJob& job);
  static void pack(const TileJob& job, const Tile& tile, const State* lattice, std::span<std::byte> parcel);
  static TileParcel open(std::span<std::byte> parcel);
  /// Writes its core to the owner's lattice.
  static void unpack(const TileJob& job, const Tile& tile, std::span<const std::byte> parcel, State* lattice);
};

}  // namespace isobit::surface
