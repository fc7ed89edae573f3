#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>

#include "isobit/compute/buffer.hpp"
#include "isobit/compute/layer_moves.hpp"
#include "isobit/surface/model/sites.hpp"

namespace isobit::surface {

/// The part of a lattice that one rank holds: its own slab along the last axis, and a margin of copies on
/// each side where the lattice goes on. In memory they form a smaller lattice with closed edges on that axis.
/// A rank that is alone holds the lattice as it is.
class Share {
 public:
  /// The lattice outlives this. If the rank is in a Pool, it holds all of the pool's slab, and the margin
  /// lies around that.
  explicit Share(const Lattice& lattice, const Ranks& ranks = {}, int margin = 0, const Slab& pooled = {});
  /// The margin is deep enough for a halo of that size.
  Share(const Lattice& lattice, const Ranks& ranks, const Cell& halo, const Slab& pooled = {})
      : Share(lattice, ranks, halo[lattice.axes - 1], pooled) {}

  /// Into how many slabs a lattice can be cut.
  static int most_ranks(const Lattice& lattice);

  const Lattice& lattice() const { return *lattice_; }
  const Ranks& ranks() const { return ranks_; }
  bool is_split() const { return ranks_.count() > 1; }
  int axis() const { return lattice_->axes - 1; }
  int margin() const { return margin_; }
  /// Its own cells.
  const Cell& first() const { return first_; }
  const Cell& size() const { return size_; }
  /// The layers that its tiles cover: its own, or its pool's.
  const Slab& tiled() const { return tiled_; }
  /// The cell of the endless lattice that comes first in memory.
  const Cell& origin() const { return origin_; }
  const Layout& layout() const { return layout_; }
  std::array<bool, 3> periodic() const;
  std::size_t layer_bytes() const;
  /// Where its own layers begin in memory.
  std::size_t own_offset() const { return (first_[axis()] - origin_[axis()]) * layer_bytes(); }
  /// What fills this share's memory from the ranks' own layers. It takes every rank.
  LayerMoves moves() const;

 private:
  const Lattice* lattice_;
  Ranks ranks_;
  int margin_ = 0;
  Cell first_{};
  Cell size_;
  Slab tiled_;
  Cell origin_{};
  Layout layout_;
};

/// A share's states on the host. Its cells and rows are numbered as in memory.
class Portion {
 public:
  Portion(const Share& share, State* states);
  /// A whole lattice.
  explicit Portion(const Sites& sites) : share_(sites.lattice()), sites_(sites) {}

  const Share& share() const { return share_; }
  const Sites& sites() const { return sites_; }
  /// The rows that have cells of its own, and those cells along x.
  std::int64_t first_row() const;
  std::int64_t rows() const { return std::int64_t{share_.size()[1]} * share_.size()[2]; }
  int first_x() const { return share_.first()[0] - share_.origin()[0]; }
  int width() const { return share_.size()[0]; }
  bool owns(const Cell& cell) const;

  /// Its own sites among all of the lattice, in the order of rows.
  std::int64_t first_site() const;
  std::int64_t site_count() const { return rows() * width() * share_.layout().sites_per_cell; }
  /// Copies between `piece` and its own sites from number `done` on.
  void get(std::int64_t done, std::span<State> piece) const;
  void put(std::int64_t done, std::span<const State> piece) const;

  /// A copy on the host, laid out as `other`, which differs in its margin. It takes every rank.
  Buffer<State> copy_as(const Share& other) const;
  /// Calls `use` with these states and at least so deep a margin. It takes every rank.
  void with_margin(int margin, const std::function<void(const Portion&)>& use) const;

 private:
  /// Calls `visit(sites, at)` for each stretch of a row among `count` own sites from `done`.
  void for_each_stretch(std::int64_t done, std::size_t count,
                        const std::function<void(std::span<State>, std::size_t)>& visit) const;

  Share share_;
  std::shared_ptr<const Lattice> stored_;
  Sites sites_;
};

}  // namespace isobit::surface
