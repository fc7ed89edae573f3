#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

namespace isobit {

/// The layers [first, first + count) that a process holds of the `total` along a grid's slowest axis.
/// Whatever reaches a result (colours, random numbers, coarse cells) follows the global index.
struct Slab {
  int first = 0;
  int count = 0;
  int total = 0;

  static Slab whole(int layers) { return {0, layers, layers}; }
};

struct Send {
  int to = 0;
  std::span<const std::byte> bytes;
};

struct Receive {
  int from = 0;
  std::span<std::byte> bytes;
};

/// A few words for a rank that does not know when they will come.
struct Note {
  int from = 0;
  int topic = 0;
  std::int64_t number = 0;
};

/// Does a little of some other work, and returns whether more is left.
using Chore = std::function<bool()>;

/// Carries bytes between the hosts' memories of ranks. Those from one rank to another keep their order.
class Transport {
 public:
  virtual ~Transport() = default;

  /// Returns when all are done. Each is met on the other rank by one of the same length.
  /// A chore, which must not throw, is first called until it is done.
  virtual void exchange(std::span<const Send> sends, std::span<const Receive> receives,
                        const Chore& meanwhile) = 0;
  /// Returns at once. Only a few notes may be under way to each rank.
  virtual void post(int to, const Note& note) = 0;
  /// The next from any rank. Unless it `waits`, there may be none.
  virtual std::optional<Note> take_note(bool waits) = 0;
};

/// The processes that share a run, as one of them sees it. By default that one is alone.
/// All of them must make the same calls here in the same order, from one thread, with host memory.
class Ranks {
 public:
  Ranks() = default;
  /// The transport outlives this and its copies. `on_node` of the ranks share this one's memory.
  Ranks(Transport& transport, int index, int count, int on_node = 1)
      : transport_(&transport), index_(index), count_(count), on_node_(on_node) {}

  int index() const { return index_; }
  int count() const { return count_; }
  int on_node() const { return on_node_; }
  bool is_first() const { return index_ == 0; }
  /// The ranks below `count`, of which this must be one.
  Ranks first(int count) const;

  /// An even share of `layers`, in the order of the ranks, that starts on a multiple of `step`.
  /// It is empty only where there are more ranks than steps.
  Slab slab(int layers, int step = 1) const;

  /// Only the ranks named take part. None may name itself.
  /// A chore is done to its end while the bytes travel. It may not talk to another rank.
  void exchange(std::span<const Send> sends, std::span<const Receive> receives,
                const Chore& meanwhile = {}) const;

  /// Notes travel beside the exchanges, and neither side waits for the other.
  void post(int to, int topic, std::int64_t number) const { transport_->post(to, {index_, topic, number}); }
  std::optional<Note> note_if_any() const { return transport_->take_note(false); }
  Note next_note() const { return transport_->take_note(true).value_or(Note{}); }

  /// The values of all ranks, one after the other. Each gives as many.
  template <class T>
  std::vector<T> gather_equal(std::span<const T> mine) const {
    return gathered(mine, std::vector<std::size_t>(count_, mine.size()));
  }
  /// One value from each rank.
  template <class T>
  std::vector<T> gather_each(const T& mine) const {
    return gather_equal(std::span<const T>(&mine, 1));
  }
  /// The values of all ranks, one after the other. Each may give any number.
  template <class T>
  std::vector<T> gather(std::span<const T> mine) const {
    return gathered(mine, gather_each(mine.size()));
  }

  /// Replaces each value with its sum over the ranks. Reals go through `reduce_slabs` or ExactSum instead.
  template <class Integer>
    requires std::is_integral_v<Integer>
  void sum(std::span<Integer> values) const {
    const std::vector<Integer> all = gather_equal<Integer>(values);
    std::ranges::fill(values, 0);
    for (std::size_t index = 0; index < all.size(); ++index) values[index % values.size()] += all[index];
  }
  template <class T>
  T largest(const T& mine) const {
    return std::ranges::max(gather_each(mine));
  }
  template <class T>
  T smallest(const T& mine) const {
    return std::ranges::min(gather_each(mine));
  }
  bool any(bool mine) const { return largest<std::uint8_t>(mine ? 1 : 0) != 0; }
  /// Returns when all have called it.
  void wait() const { any(false); }
  /// The first rank's value, such as a choice that follows its hardware.
  template <class T>
  T agreed(const T& mine) const {
    return gather_each(mine).front();
  }

  template <class T>
  using Sink = std::function<void(std::span<const T>)>;
  /// Streams pieces to the first rank, which holds one at a time. `produce` runs on every rank and gives
  /// its pieces to the sink; `consume` runs on the first, and gets them in the order of the ranks.
  /// The ranks take turns, so neither may talk to another.
  template <class T>
  void funnel(const std::function<void(const Sink<T>&)>& produce, const Sink<T>& consume) const {
    static_assert(std::is_trivially_copyable_v<T>);
    funnel_bytes(
        [&](const Sink<std::byte>& sink) {
          produce([&](std::span<const T> piece) { sink(std::as_bytes(piece)); });
        },
        [&](std::span<const std::byte> piece) {
          consume({reinterpret_cast<const T*>(piece.data()), piece.size() / sizeof(T)});
        });
  }

 private:
  template <class T>
  std::vector<T> gathered(std::span<const T> mine, std::vector<std::size_t> sizes) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::size_t total = 0;
    for (std::size_t& size : sizes) {
      total += size;
      size *= sizeof(T);
    }
    std::vector<T> all(total);
    std::ranges::copy(mine, all.begin());
    gather_bytes(std::as_writable_bytes(std::span(all)), sizes);
    return all;
  }
  /// `all` starts with this rank's bytes.
  void gather_bytes(std::span<std::byte> all, const std::vector<std::size_t>& sizes) const;
  void funnel_bytes(const std::function<void(const Sink<std::byte>&)>& produce,
                    const Sink<std::byte>& consume) const;

  Transport* transport_ = nullptr;
  int index_ = 0;
  int count_ = 1;
  int on_node_ = 1;
};

}  // namespace isobit
