#pragma once

#include <functional>
#include <memory>

#include "isobit/advection/fold_forecast.hpp"
#include "isobit/advection/remap/portion.hpp"

namespace isobit::advection {

/// Where the arrays of a sweep along one axis lie. A rank that is alone uses its fields as they are. Among
/// several, a sweep that crosses the slabs reads halos as deep as anything can travel, and the transverse
/// term reads one layer.
class SweepLayout {
 public:
  SweepLayout(const Terrain& terrain, int axis, bool transverse);

  /// Comes first in each sweep, on all ranks. Returns false if the speeds are not finite.
  bool prepare(const flow::Period& period);

  const Lines& lines() const { return lines_; }
  /// The lines with the further cells at whose faces tracers need the density's cuts.
  Lines lines_for_tracers() const;
  const flow::Blend& speed() const { return speed_; }
  /// If not, no cell on any rank can.
  bool may_fold() const { return may_fold_; }
  /// Whether the lines reach the lower (0) or upper (1) end of the grid.
  bool reaches(int side) const;
  int depth() const { return depth_; }

  /// A field as the sweep indexes it, to be written.
  template <class T>
  T* room_in(Field<T>& field) const {
    const int halo = std::max(halos_[0], halos_[1] + 1);
    if (depth_ > 0 && field.halo() < halo) {
      // With some to spare, for a flow that goes on speeding up.
      Field<T> wider(field.device(), field.slab(), field.layer_size(), halo + halo / 4);
      copy_bytes(field.device(), wider.data(), field.data(), field.size() * sizeof(T));
      field = std::move(wider);
    }
    return field.data() - (crosses_slabs_ ? halos_[0] * field.layer_size() : 0);
  }
  /// On all ranks, for each field before any is moved. It fills halos that cannot travel during the sweep.
  void fill_halos_ahead(Field<double>& field) const {
    if (cell_moves_ && !overlaps_) filled(field, *cell_moves_);
  }
  /// On all ranks. Calls `move` for portions that make up `lines`, each once the halos that it reads of
  /// `field` are there.
  void in_portions(const Lines& lines, Field<double>& field,
                   const std::function<void(const Portion&)>& move) const;

 private:
  template <class T>
  const T* filled(Field<T>& field, const LayerMoves& moves, const Chore& meanwhile = {}) const {
    const T* start = room_in(field);
    moves.run(field.device(), field.data(), field.data() - halos_[0] * field.layer_size(),
              field.layer_size() * sizeof(T), {}, meanwhile);
    return start;
  }
  void deepen(int depth);
  void cut_lines();

  const Terrain& terrain_;
  int axis_;
  bool crosses_slabs_;
  Lines lines_;
  flow::Blend speed_;
  FoldForecast forecast_;
  bool may_fold_ = true;

  int depth_ = 0;
  std::array<int, 2> halos_{};  ///< the layers before and after the slab
  bool holds_circle_ = false;   ///< of a periodic axis, which halos would go round
  bool overlaps_ = false;       ///< halos travel while the slab's inner layers are moved
  std::unique_ptr<LayerMoves> cell_moves_;
  std::unique_ptr<LayerMoves> face_moves_;
  /// The velocity's one or two arrays. They are not blended, as that would round otherwise at the ends.
  std::array<Field<double>, 2> speeds_;
  std::array<double, 2> peaks_{};
  std::int64_t edition_ = -1;
  Field<CellKind> kinds_;
  Buffer<Reach> reach_;
};

}  // namespace isobit::advection
