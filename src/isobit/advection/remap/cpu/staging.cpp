#include "isobit/advection/remap/cpu/staging.hpp"

namespace isobit::advection {
namespace {

flow::Blend plain(const double* values) { return {values, nullptr, 1, 0}; }

// A whole number of cells that is more than `distance`.
int beyond(double distance) { return static_cast<int>(distance + 1.001); }

}  // namespace

void Staging::start(const Bundle& bundle, const Sweep& sweep, const Ride* ride, int order, int first,
                    int last) {
  constexpr int kMostValues = 1 << 18;
  bundle_ = &bundle;
  sweep_ = &sweep;
  ride_ = ride;
  order_ = order;
  strip_ = {first, last};
  farthest_ = std::min<double>(16.0 * (last - first) + 32, 1.0 * kMostValues / bundle.width);
  span_ = {};
  const int stride = sweep.lines.stride;
  if (const std::array shape{bundle.width, stride}; std::exchange(shape_of_offsets_, shape) != shape) {
    for (std::size_t n = 0; n < offsets_.size(); ++n) {
      const std::int64_t place = n * kMostLanes;
      offsets_[n] = stride < kMostLanes ? place : place / bundle.width * stride + place % bundle.width;
    }
  }
  speeds_.start(bundle, Band::Kind::kSpeeds, sweep.speed, bundle.layers);
  mass_.start(bundle, Band::Kind::kCells, plain(sweep.mass), bundle.layers);
  if (ride == nullptr) return;
  ratio_.start(bundle, Band::Kind::kCells, plain(ride->ratio), bundle.layers);
  displacements_.start(bundle, Band::Kind::kFaces, plain(sweep.displacements), 1);
  masses_below_.start(bundle, Band::Kind::kFaces, plain(sweep.masses_below), 1);
}

// A trace reads four speeds, two thirds of the way back. Those may be greater, and so widen the range.
bool Staging::stage_speeds(int first, int last) {
  for (std::array<int, 2> held{}; is_near();) {
    const std::array wanted{beyond(span_.high * (2.0 / 3)) + 1, beyond(span_.low * (-2.0 / 3)) + 2};
    if (wanted == held) return true;
    speeds_.cover(first - wanted[0], last + wanted[1], span_);
    held = wanted;
  }
  return false;
}

// A wrong guess only wastes a little time.
void Staging::aim_ahead(int last, Piece& piece) const {
  const Lines& lines = sweep_->lines;
  // After a strip's last piece comes the next bundle's first, which reads `lead` rows before the strip.
  const auto ahead = [&](const double* array, const LineStarts& starts, int position, int lead = 0) {
    if (bundle_->width == 1) return array + starts.index(0, position);
    const int last_line = bundle_->line_count - 1;
    if (lines.stride < kMostLanes)
      return array + starts.index(last_line, lines.count) + std::int64_t{last - 1} * bundle_->width;
    if (last <= strip_[1] && position < lines.count) return array + starts.index(0, position);
    return array + starts.index(last_line, std::max(0, strip_[0] - lead));
  };
  const LineStarts& cells = bundle_->cells[0];
  const LineStarts& faces = bundle_->faces[0];
  // Of an array that is read in layers, the last is the first to meet each value.
  const LineStarts& leading_cells = bundle_->cells[bundle_->layers - 1];
  const LineStarts& leading_faces = bundle_->faces[bundle_->layers - 1];
  const int lead = piece.travel[0] + order_ / 2;
  const double** next = piece.upcoming;
  if (ride_ == nullptr) {
    const flow::Blend& speed = sweep_->speed;
    const auto at_faces = [&](const double* array) {
      return ahead(array != nullptr ? array : speed.first, leading_faces, speeds_.last(), piece.travel[0]);
    };
    static_assert(sizeof(Reach) == sizeof(double));
    for (const double* array : {speed.first, speed.second, reinterpret_cast<const double*>(lines.reach)})
      *next++ = at_faces(array);
  } else {
    *next++ = ahead(sweep_->displacements, faces, last);
    *next++ = ahead(sweep_->masses_below, faces, last);
    *next++ = ahead(ride_->ratio, leading_cells, mass_.last(), lead);
  }
  *next++ = ahead(sweep_->mass, leading_cells, mass_.last(), lead);
  *next++ = ahead(sweep_->new_mass, cells, last - 1);
  if (ride_ != nullptr) *next = ahead(ride_->new_ratio, cells, last - 1);
  piece.offsets = offsets_.data();
}

bool Staging::stage(int first, int count, Sweep& staged, Ride* staged_ride, Piece& piece) {
  const int last = first + count;
  const bool is_tracer = ride_ != nullptr;
  if (is_tracer) displacements_.cover(first, last, span_);
  if (!(is_tracer ? is_near() : stage_speeds(first, last))) return false;
  // A cubic overshoots by an eighth of the range at most.
  const double overshoot = is_tracer ? 0 : (span_.high - span_.low) / 8;
  piece.travel[0] = beyond(span_.high + overshoot);
  piece.travel[1] = beyond(overshoot - span_.low);
  const auto cover_cells = [&](Band& band) {
    band.cover(first - piece.travel[0] - order_ / 2, last + piece.travel[1] + order_ / 2);
    return band.row(first);
  };
  staged.mass = cover_cells(mass_);
  aim_ahead(last, piece);
  piece.cell_pitch = mass_.layer_pitch();
  if (is_tracer) {
    staged_ride->ratio = cover_cells(ratio_);
    masses_below_.cover(first, last);
    staged.displacements = displacements_.row(first);
    staged.masses_below = masses_below_.row(first);
    if (bundle_->layers == 1) return true;
    speeds_.cover(first, last);
  }
  staged.speed = plain(speeds_.row(first));
  piece.speed_pitch = speeds_.layer_pitch();
  return true;
}

}  // namespace isobit::advection
