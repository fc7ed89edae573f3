#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "isobit/compute/buffer.hpp"
#include "isobit/compute/layer_moves.hpp"

namespace isobit {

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

  const Device& device() const { return values_.device(); }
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

  /// Fills the halos with the layers that they mirror, on all of the device's ranks at once. Past the ends of
  /// an axis that is not periodic there are none, and those halos are left as they are. A halo may be deeper
  /// than a slab, or than the grid.
  void exchange_halos(bool periodic) {
    std::optional<LayerMoves>& moves = halo_moves_[periodic ? 1 : 0];
    if (!moves)
      moves.emplace(device().ranks(), slab_, slab_.first - halo_, slab_.count + 2 * halo_, periodic);
    moves->run(device(), data(), values_.data(), layer_size_ * sizeof(T));
  }

 private:
  Slab slab_;
  std::int64_t layer_size_ = 0;
  int halo_ = 0;
  Buffer<T> values_;
  /// Without and with wrapping round.
  std::array<std::optional<LayerMoves>, 2> halo_moves_;
};

}  // namespace isobit
