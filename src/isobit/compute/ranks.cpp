#include "isobit/compute/ranks.hpp"

#include <array>
#include <exception>

#include "isobit/compute/extent.hpp"

namespace isobit {

Ranks Ranks::first(int count) const {
  Ranks fewer = *this;
  fewer.count_ = count;
  fewer.on_node_ = std::min(on_node_, count);
  return fewer;
}

Slab Ranks::slab(int layers, int step) const {
  const std::int64_t steps = pieces(layers, step);
  const auto start = [&](int rank) {
    return static_cast<int>(
        std::min<std::int64_t>(layers, pieces<std::int64_t>(steps * rank, count_) * step));
  };
  return {start(index_), start(index_ + 1) - start(index_), layers};
}

void Ranks::exchange(std::span<const Send> sends, std::span<const Receive> receives,
                     const Chore& meanwhile) const {
  if (sends.empty() && receives.empty()) {
    for (bool has_more = static_cast<bool>(meanwhile); has_more;) has_more = meanwhile();
    return;
  }
  if (!meanwhile) return transport_->exchange(sends, receives, {});
  // Unwinding would free memory that messages are still using.
  std::exception_ptr failure;
  transport_->exchange(sends, receives, [&] {
    try {
      return meanwhile();
    } catch (...) {
      failure = std::current_exception();
      return false;
    }
  });
  if (failure) std::rethrow_exception(failure);
}

// Each round doubles the run of ranks, from this one on, whose bytes are held. Built on messages between
// two ranks, it serves any `first(count)`, and can be left when another rank fails.
void Ranks::gather_bytes(std::span<std::byte> all, const std::vector<std::size_t>& sizes) const {
  const auto bytes_of = [&](int ranks) {
    std::size_t bytes = 0;
    for (int rank = 0; rank < ranks; ++rank) bytes += sizes[(index_ + rank) % count_];
    return bytes;
  };
  for (int held = 1; held < count_; held *= 2) {
    const int more = std::min(held, count_ - held);
    const std::size_t end = bytes_of(held);
    exchange(std::array{Send{(index_ + count_ - held) % count_, all.first(bytes_of(more))}},
             std::array{Receive{(index_ + held) % count_, all.subspan(end, bytes_of(held + more) - end)}});
  }
  std::rotate(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(bytes_of(count_ - index_)), all.end());
}

void Ranks::funnel_bytes(const std::function<void(const Sink<std::byte>&)>& produce,
                         const Sink<std::byte>& consume) const {
  // A piece is announced by its length, and 0 ends a rank's turn.
  std::uint64_t length = 0;
  const auto announcement = std::as_writable_bytes(std::span(&length, 1));
  if (!is_first()) {
    exchange({}, std::array{Receive{0, announcement}});
    produce([&](std::span<const std::byte> piece) {
      length = piece.size();
      if (length > 0) exchange(std::array{Send{0, announcement}, Send{0, piece}}, {});
    });
    length = 0;
    exchange(std::array{Send{0, announcement}}, {});
    return;
  }
  produce(consume);
  std::vector<std::byte> piece;
  for (int rank = 1; rank < count_; ++rank) {
    exchange(std::array{Send{rank, announcement}}, {});
    while (true) {
      exchange({}, std::array{Receive{rank, announcement}});
      if (length == 0) break;
      piece.resize(length);
      exchange({}, std::array{Receive{rank, piece}});
      consume(piece);
    }
  }
}

}  // namespace isobit
