#include "isobit/surface/tiles/share.hpp"

#include <algorithm>

namespace isobit::surface {
namespace {

// Tiles are copied a word at a time, so a chain is cut between words.
int grain_of(const Lattice& lattice) { return lattice.axes == 1 ? kWordBytes : 1; }

std::shared_ptr<const Lattice> stored_lattice(const Share& share) {
  if (!share.is_split()) return nullptr;
  auto stored = std::make_shared<Lattice>(share.lattice());
  stored->size = share.layout().size;
  stored->periodic = share.periodic();
  return stored;
}

}  // namespace

Share::Share(const Lattice& lattice, const Ranks& ranks, int margin, const Slab& pooled)
    : lattice_(&lattice),
      ranks_(ranks),
      size_(lattice.size),
      tiled_(Slab::whole(size_[axis()])),
      layout_(lattice) {
  if (!is_split()) return;
  const int grain = grain_of(lattice);
  const Slab slab = ranks.slab(lattice.size[axis()], grain);
  tiled_ = pooled.count > 0 ? pooled : slab;
  margin_ = pieces(margin, grain) * grain;
  const bool goes_on = lattice.periodic[axis()];
  const int below = goes_on ? margin_ : std::min(margin_, tiled_.first);
  const int above = goes_on ? margin_ : std::min(margin_, slab.total - tiled_.first - tiled_.count);
  first_[axis()] = slab.first;
  size_[axis()] = slab.count;
  origin_[axis()] = tiled_.first - below;
  layout_.size[axis()] = below + tiled_.count + above;
  layout_.pitch = pieces<std::int64_t>(layout_.row_sites(), kWordBytes) * kWordBytes;
}

int Share::most_ranks(const Lattice& lattice) {
  return pieces(lattice.size[lattice.axes - 1], grain_of(lattice));
}

std::array<bool, 3> Share::periodic() const {
  std::array<bool, 3> periodic = lattice_->periodic;
  periodic[axis()] = periodic[axis()] && !is_split();
  return periodic;
}

std::size_t Share::layer_bytes() const {
  return axis() == 0 ? layout_.sites_per_cell : layout_.pitch * (axis() == 1 ? 1 : layout_.size[1]);
}

LayerMoves Share::moves() const {
  return {ranks_,
          {first_[axis()], size_[axis()], lattice_->size[axis()]},
          origin_[axis()],
          layout_.size[axis()],
          lattice_->periodic[axis()]};
}

Portion::Portion(const Share& share, State* states)
    : share_(share), stored_(stored_lattice(share)), sites_(stored_ ? *stored_ : share.lattice(), states) {}

std::int64_t Portion::first_row() const {
  const Cell first = share_.first() - share_.origin();
  return std::int64_t{first[2]} * share_.size()[1] + first[1];
}

bool Portion::owns(const Cell& cell) const {
  const int axis = share_.axis();
  const int layer = cell[axis] + share_.origin()[axis] - share_.first()[axis];
  return layer >= 0 && layer < share_.size()[axis];
}

std::int64_t Portion::first_site() const {
  return site_count() / share_.size()[share_.axis()] * share_.first()[share_.axis()];
}

void Portion::for_each_stretch(std::int64_t done, std::size_t count,
                               const std::function<void(std::span<State>, std::size_t)>& visit) const {
  const std::int64_t per_cell = share_.layout().sites_per_cell;
  const std::int64_t per_row = width() * per_cell;
  for (std::size_t at = 0; at < count;) {
    const auto site = done + static_cast<std::int64_t>(at);
    const std::size_t length = std::min<std::size_t>(count - at, per_row - site % per_row);
    visit({sites_.row(first_row() + site / per_row) + first_x() * per_cell + site % per_row, length}, at);
    at += length;
  }
}

void Portion::get(std::int64_t done, std::span<State> piece) const {
  for_each_stretch(done, piece.size(),
                   [&](std::span<State> sites, std::size_t at) { std::ranges::copy(sites, &piece[at]); });
}

void Portion::put(std::int64_t done, std::span<const State> piece) const {
  for_each_stretch(done, piece.size(), [&](std::span<State> sites, std::size_t at) {
    std::ranges::copy(piece.subspan(at, sites.size()), sites.begin());
  });
}

Buffer<State> Portion::copy_as(const Share& other) const {
  Buffer<State> copy(Device::cpu(), other.layout().bytes());
  other.moves().run(Device::cpu(), sites_.row(0) + share_.own_offset(), copy.data(), share_.layer_bytes());
  return copy;
}

void Portion::with_margin(int margin, const std::function<void(const Portion&)>& use) const {
  if (!share_.is_split() || share_.margin() >= margin) return use(*this);
  const Share wider(share_.lattice(), share_.ranks(), margin);
  Buffer<State> copy = copy_as(wider);
  use({wider, copy.data()});
}

}  // namespace isobit::surface
