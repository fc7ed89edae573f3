#include "isobit/advection/sweep_layout.hpp"

#include "isobit/advection/terrain_kernels.hpp"
#include "isobit/compute/launch.hpp"

namespace isobit::advection {

SweepLayout::SweepLayout(const Terrain& terrain, int axis, bool transverse)
    : terrain_(terrain),
      axis_(axis),
      crosses_slabs_(terrain.is_split() && axis == terrain.slab_axis()),
      lines_(terrain.lines(axis)),
      forecast_(terrain, axis) {
  if (terrain.velocity(axis) == nullptr) return;
  if (terrain.is_split() && (crosses_slabs_ || transverse)) {
    speeds_[0] = terrain.face_field(axis);
    deepen(1);
  } else if (lines_.kinds != nullptr) {
    cut_lines();
  }
}

bool SweepLayout::prepare(const flow::Period& period) {
  flow::TimeField& velocity = *terrain_.velocity(axis_);
  speed_ = velocity.over(period).times((period.to - period.from) / terrain_.spacing(axis_));
  may_fold_ = forecast_.may_fold(speed_, velocity.edition());
  if (depth_ == 0) return true;
  const std::array arrays{&speed_.first, &speed_.second};
  const int count = speed_.second == nullptr ? 1 : 2;
  const bool is_stale = std::exchange(edition_, velocity.edition()) != velocity.edition();
  for (int n = 0; is_stale && n < count; ++n) {
    if (speeds_[n].size() == 0) speeds_[n] = terrain_.face_field(axis_);
    peaks_[n] = terrain_.copy_to_faces(axis_, {*arrays[n], nullptr, 1, 0}, speeds_[n]);
  }
  const double courant =
      std::fabs(speed_.first_weight) * peaks_[0] + std::fabs(speed_.second_weight) * peaks_[1];
  if (!std::isfinite(courant)) {
    edition_ = -1;
    return false;
  }
  const int wanted = terrain_.halo_for(courant);
  const bool grows = crosses_slabs_ && wanted > depth_;
  if (grows) deepen(wanted);
  for (int n = 0; n < count; ++n)
    *arrays[n] = is_stale || grows ? filled(speeds_[n], *face_moves_) : room_in(speeds_[n]);
  return true;
}

void SweepLayout::deepen(int depth) {
  const Slab& slab = terrain_.slab();
  const bool periodic = terrain_.model().domain().axes[terrain_.slab_axis()].periodic;
  depth_ = depth;
  holds_circle_ = crosses_slabs_ && periodic && slab.count + std::int64_t{2} * depth >= slab.total;
  halos_ = {depth, depth};
  if (holds_circle_) halos_ = {slab.first, slab.total - slab.first - slab.count};
  if (!periodic)
    halos_ = {std::min(depth, slab.first), std::min(depth, slab.total - slab.first - slab.count)};
  const Ranks& ranks = terrain_.device().ranks();
  // All ranks must decide alike. Each part of a cut line reads its own margins, which a thin slab cannot
  // repay.
  constexpr int kHalosWorthCutting = 6;
  overlaps_ = !terrain_.device().is_gpu() && slab.total / ranks.count() / kHalosWorthCutting >= depth;
  const int first = slab.first - halos_[0];
  const int count = halos_[0] + slab.count + halos_[1];
  cell_moves_ = std::make_unique<LayerMoves>(ranks, slab, first, count, periodic);
  face_moves_ = std::make_unique<LayerMoves>(ranks, speeds_[0].slab(), first,
                                             count + (crosses_slabs_ ? 1 : 0), periodic);
  cut_lines();
}

void SweepLayout::cut_lines() {
  const Device& device = terrain_.device();
  lines_ = terrain_.lines(axis_);
  if (crosses_slabs_) {
    lines_.count += halos_[0] + halos_[1];
    lines_.cells = flow::resized(lines_.cells, axis_, lines_.count);
    lines_.skipped = halos_;
    lines_.wraps = holds_circle_;
    for (int side = 0; side < 2; ++side) lines_.open[side] = lines_.open[side] && reaches(side);
    if (lines_.areas != nullptr && axis_ == 1) lines_.areas -= std::int64_t{2} * halos_[0];
  } else if (depth_ > 0) {
    for (int side = 0; side < 2; ++side) lines_.goes_on[terrain_.slab_axis()][side] = halos_[side] > 0;
  }
  if (lines_.kinds == nullptr) return;
  if (crosses_slabs_) {
    kinds_ = terrain_.cell_field<CellKind>();
    copy_bytes(device, kinds_.data(), lines_.kinds, kinds_.size());
    lines_.kinds = filled(kinds_, *cell_moves_);
  }
  reach_ = Buffer<Reach>(device, flow::faces_of(lines_.cells, axis_).size());
  launch(device, lines_.plane(), MeasureReach{lines_, reach_.data()});
  lines_.reach = reach_.data();
}

Lines SweepLayout::lines_for_tracers() const {
  Lines lines = lines_;
  // Round a circle, those cells may lie at the other end.
  for (int& skipped : lines.skipped) skipped = holds_circle_ ? 0 : std::max(skipped - 1, 0);
  return lines;
}

// A rank that is ahead of its neighbours then has most of a sweep to do before it needs them.
void SweepLayout::in_portions(const Lines& lines, Field<double>& field,
                              const std::function<void(const Portion&)>& move) const {
  const Portion whole = Portion::all_of(lines);
  if (!overlaps_) return move(whole);
  const auto across = crosses_slabs_ ? &Portion::cells : &Portion::lines;
  const int layers = terrain_.slab().count;
  const int of_layer = crosses_slabs_ ? 1 : whole.line_count() / layers;
  const int start = crosses_slabs_ ? halos_[0] : 0;
  const std::array inner{start + halos_[0] * of_layer, start + (layers - halos_[1]) * of_layer};
  const auto between = [&](int first, int last) {
    Portion portion = whole;
    portion.*across = {first, last};
    return portion;
  };

  // Messages are seen to between the turns.
  constexpr int kTurns = 4;
  Portion rest = between(inner[0], inner[1]);
  const int lines_of_turn = pieces(rest.line_count(), kTurns);
  filled(field, *cell_moves_, [&] {
    const int end = rest.lines[0] + std::min(lines_of_turn, rest.line_count());
    move({{std::exchange(rest.lines[0], end), end}, rest.cells});
    return rest.line_count() > 0;
  });
  move(between((whole.*across)[0], inner[0]));
  move(between(inner[1], (whole.*across)[1]));
}

bool SweepLayout::reaches(int side) const {
  const Slab& slab = terrain_.slab();
  return !crosses_slabs_ || halos_[side] == (side == 0 ? slab.first : slab.total - slab.first - slab.count);
}

}  // namespace isobit::advection
