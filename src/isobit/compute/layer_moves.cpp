#include "isobit/compute/layer_moves.hpp"

#include "isobit/compute/memory.hpp"

namespace isobit {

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
        moves.push_back({other_rank, static_cast<int>(low - start), static_cast<int>(low - target.first),
                         static_cast<int>(high - low)});
      }
    }
  };
  const std::vector<Share> shares = ranks.gather_each(mine);
  for (int rank = 0; rank < ranks.count(); ++rank) {
    add(shares[rank].held, mine, rank, rank == ranks.index() ? own_ : incoming_);
    if (rank != ranks.index()) add(held, shares[rank], rank, outgoing_);
  }
}

void LayerMoves::run(const Device& device, const void* held, void* wanted, std::size_t layer_bytes) const {
  const auto source = [&](const Move& move) {
    return std::span(static_cast<const std::byte*>(held) + move.from * layer_bytes, move.count * layer_bytes);
  };
  const auto target = [&](const Move& move) {
    return std::span(static_cast<std::byte*>(wanted) + move.to * layer_bytes, move.count * layer_bytes);
  };
  for (const Move& move : own_) {
    if (source(move).data() != target(move).data())
      copy_bytes(device, target(move).data(), source(move).data(), source(move).size());
  }
  // A GPU's layers travel through the host, which every MPI library can send from.
  std::vector<std::vector<std::byte>> staged;
  std::vector<Send> sends;
  std::vector<Receive> receives;
  for (const Move& move : outgoing_) {
    sends.push_back({move.other_rank, source(move)});
    if (!device.is_gpu()) continue;
    sends.back().bytes = staged.emplace_back(source(move).size());
    copy_bytes(device, staged.back().data(), source(move).data(), source(move).size());
  }
  receives.reserve(incoming_.size());
  for (const Move& move : incoming_)
    receives.push_back(
        {move.other_rank, device.is_gpu() ? staged.emplace_back(target(move).size()) : target(move)});
  ranks_.exchange(sends, receives);
  for (std::size_t index = 0; device.is_gpu() && index < incoming_.size(); ++index)
    copy_bytes(device, target(incoming_[index]).data(), receives[index].bytes.data(),
               receives[index].bytes.size());
}

}  // namespace isobit
