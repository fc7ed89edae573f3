#include "isobit/compute/layer_moves.hpp"

#include <cstring>

#include "isobit/compute/memory.hpp"

namespace isobit {

/// A message: `pieces` of `bytes` each, `step` apart, from `start` in a rank's layers.
struct LayerMoves::Parcel {
  int other_rank;
  std::size_t start;
  std::size_t bytes;
  std::size_t pieces = 1;
  std::size_t step = 0;
  /// Empty if it travels in place.
  std::vector<std::byte> packed{};

  std::span<const std::byte> pack(const Device& device, const std::byte* layers) {
    if (packed.empty()) return {layers + start, bytes};
    if (pieces == 1) copy_bytes(device, packed.data(), layers + start, bytes);
    for (std::size_t piece = 0; pieces > 1 && piece < pieces; ++piece)
      std::memcpy(&packed[piece * bytes], layers + start + piece * step, bytes);
    return packed;
  }
  std::span<std::byte> room(std::byte* layers) {
    return packed.empty() ? std::span(layers + start, bytes) : packed;
  }
  void unpack(const Device& device, std::byte* layers) const {
    if (pieces == 1) return copy_bytes(device, layers + start, packed.data(), packed.size());
    for (std::size_t piece = 0; piece < pieces; ++piece)
      std::memcpy(layers + start + piece * step, &packed[piece * bytes], bytes);
  }
};

LayerMoves::LayerMoves(const Ranks& ranks, const Slab& held, int first, int count, bool periodic)
    : ranks_(ranks) {
  struct Share {
    Slab held;
    int first;
    int count;
  };
  const Share mine{held, first, count};
  const auto add = [&](const Slab& source, const Share& target, int other_rank, std::vector<Move>& moves) {
    const std::int64_t period = source.total;
    const std::int64_t end = std::int64_t{target.first} + target.count;
    const std::int64_t first_turn = periodic ? target.first / period - 1 : 0;
    for (std::int64_t turn = first_turn; turn <= (periodic ? end / period : 0); ++turn) {
      const std::int64_t start = source.first + turn * period;
      const std::int64_t low = std::max<std::int64_t>(start, target.first);
      const std::int64_t high = std::min(start + source.count, end);
      if (low < high) {
        moves.push_back({other_rank, static_cast<int>(low - turn * period), static_cast<int>(low - start),
                         static_cast<int>(low - target.first), static_cast<int>(high - low)});
      }
    }
  };
  const std::vector<Share> shares = ranks.gather_each(mine);
  for (int rank = 0; rank < ranks.count(); ++rank) {
    add(shares[rank].held, mine, rank, rank == ranks.index() ? own_ : incoming_);
    if (rank != ranks.index()) add(held, shares[rank], rank, outgoing_);
  }
}

std::vector<LayerMoves::Parcel> LayerMoves::parcels(const std::vector<Move>& moves, int Move::* place,
                                                    const Device& device, std::size_t layer_bytes,
                                                    const Needed& needed) {
  std::vector<Parcel> all;
  for (const Move& move : moves) {
    const std::size_t start = move.*place * layer_bytes;
    // Every rank must cut the same parcels, and all have the same kind of device.
    if (!needed || device.is_gpu()) {
      all.push_back({move.other_rank, start, move.count * layer_bytes});
      continue;
    }
    for (int layer = 0; layer < move.count; ++layer) {
      const auto [period, first, count] = needed(move.first + layer);
      if (count == 0) continue;
      all.push_back(
          {move.other_rank, start + layer * layer_bytes + first, count, layer_bytes / period, period});
    }
  }
  // A GPU's layers travel through the host, which every MPI library can send from.
  for (Parcel& parcel : all) {
    if (device.is_gpu() || parcel.pieces > 1) parcel.packed.resize(parcel.pieces * parcel.bytes);
  }
  return all;
}

void LayerMoves::run(const Device& device, const void* held, void* wanted, std::size_t layer_bytes,
                     const Needed& needed, const Chore& meanwhile) const {
  const auto* const source = static_cast<const std::byte*>(held);
  auto* const target = static_cast<std::byte*>(wanted);
  for (const Move& move : own_) {
    const std::byte* from = source + move.from * layer_bytes;
    std::byte* to = target + move.to * layer_bytes;
    if (from != to) copy_bytes(device, to, from, move.count * layer_bytes);
  }
  std::vector<Parcel> leaving = parcels(outgoing_, &Move::from, device, layer_bytes, needed);
  std::vector<Parcel> arriving = parcels(incoming_, &Move::to, device, layer_bytes, needed);
  std::vector<Send> sends;
  std::vector<Receive> receives;
  sends.reserve(leaving.size());
  receives.reserve(arriving.size());
  for (Parcel& parcel : leaving) sends.push_back({parcel.other_rank, parcel.pack(device, source)});
  for (Parcel& parcel : arriving) receives.push_back({parcel.other_rank, parcel.room(target)});
  ranks_.exchange(sends, receives, meanwhile);
  for (const Parcel& parcel : arriving) parcel.unpack(device, target);
}

}  // namespace isobit
