#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "isobit/compute/buffer.hpp"

namespace isobit {

/// The layers [first, first + count) that a process holds of the `total` along a grid's slowest axis.
/// Whatever reaches a result (colours, random numbers, coarse cells) follows the global index.
struct Slab {
  int first = 0;
  int count = 0;
  int total = 0;

  static Slab whole(int layers) { return {0, layers, layers}; }
};

/// A slab of a grid's values, with `halo` further layers before and after it.
template <class T>
class Field {
 public:
  Field() = default;
  Field(const Device& device, const Slab& slab, std::int64_t layer_size, int halo)
      : slab_(slab),
        layer_size_(layer_size),
        halo_(halo),
        values_(device, (slab.count + std::int64_t{2} * halo) * layer_size) {}

  const Slab& slab() const { return slab_; }
  std::int64_t layer_size() const { return layer_size_; }
  int halo() const { return halo_; }
  /// The number of values without the halos.
  std::int64_t size() const { return slab_.count * layer_size_; }

  /// The slab's first value. The halo before it has negative indices.
  T* data() { return values_.data() + halo_ * layer_size_; }
  const T* data() const { return values_.data() + halo_ * layer_size_; }

  void zero() { values_.zero(); }
  void copy_from(const Field& other) { values_.copy_from(other.values_); }
  void upload(std::span<const T> values, std::int64_t first = 0) {
    values_.upload(values, halo_ * layer_size_ + first);
  }
  void download(std::span<T> values, std::int64_t first = 0) const {
    values_.download(values, halo_ * layer_size_ + first);
  }
  std::vector<T> to_vector() const {
    std::vector<T> values(size());
    download(values);
    return values;
  }

  /// Fills the halos with the layers that they mirror. Past the ends of an axis that is not periodic there
  /// are none, and those halos are left as they are. A halo may be deeper than the grid.
  void exchange_halos(bool periodic) {
    assert(slab_.count == slab_.total);
    if (!periodic) return;
    const int period = slab_.total;
    for (int done = 0; done < halo_; done += period) {
      const int count = halo_ - done < period ? halo_ - done : period;
      copy_layers(-done - count, period - count, count);
      copy_layers(period + done, 0, count);
    }
  }

 private:
  void copy_layers(int to, int from, int count) {
    copy_bytes(values_.device(), data() + to * layer_size_, data() + from * layer_size_,
               count * layer_size_ * sizeof(T));
  }

  Slab slab_;
  std::int64_t layer_size_ = 0;
  int halo_ = 0;
  Buffer<T> values_;
};

}  // namespace isobit
