#pragma once

#include <cstddef>
#include <cstdint>

#include "isobit/compute/extent.hpp"
#include "isobit/surface/model/model.hpp"

namespace isobit::surface {

/// Rows of sites start at multiples of this many bytes, so that they can be copied a word at a time.
inline constexpr int kWordBytes = 8;

/// Where the states of a lattice lie in memory: a byte a site, a cell's sites together, a row along x.
struct Layout {
  Cell size{};
  int sites_per_cell = 1;
  std::int64_t pitch = 0;

  Layout() = default;
  explicit Layout(const Lattice& lattice)
      : size(lattice.size),
        sites_per_cell(lattice.sites_per_cell()),
        pitch(pieces<std::int64_t>(row_sites(), kWordBytes) * kWordBytes) {}

  ISOBIT_HD int row_sites() const { return size[0] * sites_per_cell; }
  std::int64_t rows() const { return std::int64_t{size[1]} * size[2]; }
  /// A word more than the rows take, for an engine's own use.
  std::size_t bytes() const { return rows() * pitch + kWordBytes; }
  ISOBIT_HD std::int64_t row_start(int y, int z) const { return (std::int64_t{z} * size[1] + y) * pitch; }
  std::int64_t index(const Cell& cell, int site) const {
    return row_start(cell[1], cell[2]) + cell[0] * sites_per_cell + site;
  }
};

/// A lattice's states on the host, found by place.
class Sites {
 public:
  Sites(const Lattice& lattice, State* states) : lattice_(&lattice), layout_(lattice), states_(states) {}

  const Lattice& lattice() const { return *lattice_; }
  const Layout& layout() const { return layout_; }
  /// The row numbered `z * size[1] + y`.
  State* row(std::int64_t number) const { return states_ + number * layout_.pitch; }
  Cell first_cell(std::int64_t row) const {
    return {0, static_cast<int>(row % layout_.size[1]), static_cast<int>(row / layout_.size[1])};
  }
  /// Null beyond a closed edge.
  State* find(const Place& place) const {
    const std::optional<Cell> cell = lattice_->wrapped(place.cell);
    return cell ? states_ + layout_.index(*cell, place.site) : nullptr;
  }

  /// Whether terms that are counted from `cell` find what they need.
  bool match(const std::vector<Term>& terms, const Cell& cell) const {
    for (const Term& term : terms) {
      const State* state = find(term.place.moved(cell));
      if (state == nullptr || *state != term.before) return false;
    }
    return true;
  }
  /// Carries out terms that match.
  void write(const std::vector<Term>& terms, const Cell& cell) const {
    for (const Term& term : terms) *find(term.place.moved(cell)) = term.after;
  }

 private:
  const Lattice* lattice_;
  Layout layout_;
  State* states_;
};

}  // namespace isobit::surface
