#include "isobit/surface/tiles/tile_parcel.hpp"

#include <cstring>

#include "isobit/surface/tiles/tile_copy.hpp"

// A parcel is a TileParcel, and then the tile as a team would load it.
namespace isobit::surface {

std::size_t TileParcel::bytes(const TileJob& job) { return sizeof(TileParcel) + job.tiling.bytes; }

void TileParcel::pack(const TileJob& job, const Tile& tile, const State* lattice,
                      std::span<std::byte> parcel) {
  TileParcel head{job, tile};
  Tiling& tiling = head.job.tiling;
  tiling.layout.size = {tile.size[0], tiling.strides[2] / tiling.strides[1], tile.size[2]};
  tiling.layout.pitch = tiling.strides[1];
  tiling.stored_from = tile.corner;
  tiling.stored_periodic = {};
  std::memcpy(parcel.data(), &head, sizeof head);
  auto* sites = reinterpret_cast<State*>(&parcel[sizeof head]);
  HostTeam<Worker>(1).copy(TileLoad<3>{job.tiling, tile, lattice, sites, static_cast<State>(job.rules.wall)});
}

TileParcel TileParcel::open(std::span<std::byte> parcel) {
  TileParcel head{};
  std::memcpy(&head, parcel.data(), sizeof head);
  head.lattice = reinterpret_cast<State*>(&parcel[sizeof head]) + head.job.tiling.origin;
  return head;
}

void TileParcel::unpack(const TileJob& job, const Tile& tile, std::span<const std::byte> parcel,
                        State* lattice) {
  const auto* sites = reinterpret_cast<const State*>(&parcel[sizeof(TileParcel)]);
  HostTeam<Worker>(1).copy(CoreStore<3>{job.tiling, tile, sites, lattice});
}

}  // namespace isobit::surface
