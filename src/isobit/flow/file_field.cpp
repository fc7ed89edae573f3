#include "isobit/flow/file_field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "isobit/compute/launch.hpp"
#include "isobit/compute/reduce.hpp"
#include "isobit/flow/file_window.hpp"
#include "isobit/flow/kernels.hpp"

namespace isobit::flow {
namespace {

class FileField : public TimeField {
 public:
  FileField(const Device& device, const Velocity& velocity, int axis, const GridPoints& points, int slab_axis,
            const std::vector<double>& row_factors)
      : device_(slab_axis < 0 ? device.alone() : device),
        velocity_(velocity),
        source_(std::get<FileComponent>(velocity.components[axis])),
        axis_(axis),
        window_(velocity, axis, points),
        faces_(extent_of(points)),
        own_faces_(faces_),
        row_factors_(device, std::span(row_factors)) {
    for (int along = 0; along < 3; ++along)
      taps_[along] = Buffer<Tap>(device, std::span<const Tap>(window_.taps(along)));
    const Ranks& ranks = device_.ranks();
    if (axis == slab_axis && ranks.index() + 1 < ranks.count())
      own_faces_ = resized(faces_, axis, size_along(faces_, axis) - 1);
  }

  /// Chooses the levels to use, and marks the gaps that they all have.
  void scan(double end, Buffer<std::uint8_t>& gaps) {
    const std::int64_t masked = choose_levels(end);
    if (masked > 0) mark_gaps(masked, gaps);
    // The slots then hold all that the run needs.
    if (levels_.size() <= slots_.size()) level_ = {};
  }

  Blend over(const Period& period) override {
    if (keeps_shape()) return {load(levels_[0]).data(), nullptr, 1, 0};
    const auto later =
        std::upper_bound(times_.begin() + 1, times_.end() - 1, period.instant) - times_.begin();
    interval_ = later;
    const double share = (period.instant - times_[later - 1]) / (times_[later] - times_[later - 1]);
    const double* first = load(levels_[later - 1]).data();
    return {first, load(levels_[later]).data(), 1 - share, share};
  }
  std::int64_t edition() const override { return interval_; }
  bool keeps_shape() const override { return levels_.size() == 1; }
  std::vector<double> knots(double end) const override {
    if (keeps_shape()) return {0};
    std::vector<double> knots = times_;
    knots.front() = 0;
    knots.back() = end;
    return knots;
  }

 private:
  struct Slot {
    Buffer<double> values;
    int level = -1;

    const double* data() const { return values.data(); }
  };

  void mark_gaps(std::int64_t masked, Buffer<std::uint8_t>& gaps) {
    if (!velocity_.allows_mask) {
      source_.fail(
          fmt::format("{} of the grid's faces lie where the file has no data; say what is there with "
                      "velocity.masked = \"solid\" or \"open\", or shrink the grid",
                      masked));
    }
    const Extent cells = resized(faces_, axis_, size_along(faces_, axis_) - 1);
    if (gaps.size() == 0) gaps = Buffer<std::uint8_t>(device_, cells.size());
    for (const int level : levels_)
      launch(device_, cells, MarkGaps{load(level).data(), cells, axis_, gaps.data()});
  }

  // Points that are missing from the fullest level are a mask. A level that lacks more is a gap in time.
  std::int64_t choose_levels(double end) {
    const std::vector<double>& times = source_.times;
    const int count = static_cast<int>(times.size());
    int first = std::max(0, static_cast<int>(std::ranges::upper_bound(times, 0.0) - times.begin()) - 1);
    int last = std::min(count - 1, static_cast<int>(std::ranges::lower_bound(times, end) - times.begin()));
    std::map<int, std::int64_t> missing;
    const std::int64_t faces = on_all_ranks(own_faces_.size());
    std::int64_t fewest = faces - 1;
    const auto is_whole = [&](int level) {
      if (!missing.contains(level)) missing[level] = on_all_ranks(count_gaps(level));
      fewest = std::min(fewest, missing[level]);
      return missing[level] == fewest;
    };
    for (int level = first; level <= last; ++level) is_whole(level);
    while (velocity_.bridges_gaps && !is_whole(first) && first > 0) --first;
    while (velocity_.bridges_gaps && !is_whole(last) && last < count - 1) ++last;
    for (int level = first; level <= last; ++level) {
      if (is_whole(level)) {
        levels_.push_back(level);
        times_.push_back(times[level]);
      } else if (!velocity_.bridges_gaps || level == first || level == last) {
        source_.fail(fmt::format(
            "level {} (time {:.9g}) has {}; {}", level, times[level],
            missing[level] == faces ? "no data on the grid" : "gaps that other levels do not have",
            level == 0 || level == count - 1 || velocity_.bridges_gaps
                ? "no level lies beyond it to interpolate from, so choose other times"
                : "set velocity.gaps = \"interpolate\" to bridge it in time"));
      }
    }
    return fewest;
  }

  std::int64_t on_all_ranks(std::int64_t count) const {
    device_.ranks().sum(std::span(&count, 1));
    return count;
  }

  // A level is put on the faces only if it has gaps, or is among the first two, with which a run begins.
  std::int64_t count_gaps(int level) {
    const bool has_gaps = window_.read(level, room_for_level());
    if (!has_gaps && slots_[1 - newest_].level >= 0) return 0;
    const Slot& slot = resample(level);
    return has_gaps ? reduce(device_, own_faces_, CountGaps{slot.data(), faces_}) : 0;
  }

  // The level stays valid through the next call, but no longer.
  const Slot& load(int level) {
    if (slots_[1 - newest_].level == level) newest_ = 1 - newest_;
    if (slots_[newest_].level == level) return slots_[newest_];
    window_.read(level, room_for_level());
    return resample(level);
  }

  const Slot& resample(int level) {
    newest_ = 1 - newest_;
    Slot& slot = slots_[newest_];
    if (slot.values.size() == 0) slot.values = Buffer<double>(device_, faces_.size());
    run(device_, Resample{level_.data(),
                          {taps_[0].data(), taps_[1].data(), taps_[2].data()},
                          row_factors_.data(),
                          faces_,
                          slot.values.data()});
    slot.level = level;
    return slot;
  }

  Buffer<double>& room_for_level() {
    if (level_.size() == 0) level_ = Buffer<double>(device_, window_.size());
    return level_;
  }

  Device device_;
  const Velocity& velocity_;
  const FileComponent& source_;
  int axis_;
  FileWindow window_;
  Extent faces_;
  Extent own_faces_;  ///< without those of the next slab
  Buffer<double> row_factors_;
  std::array<Buffer<Tap>, 3> taps_;
  std::vector<int> levels_;
  std::vector<double> times_;
  Buffer<double> level_;  ///< as the file has it
  std::array<Slot, 2> slots_;
  int newest_ = 0;
  std::int64_t interval_ = 0;
};

}  // namespace

std::unique_ptr<TimeField> file_field(const Device& device, const Velocity& velocity, int axis,
                                      const GridPoints& points, int slab_axis,
                                      const std::vector<double>& row_factors, double end,
                                      Buffer<std::uint8_t>& gaps) {
  auto field = std::make_unique<FileField>(device, velocity, axis, points, slab_axis, row_factors);
  field->scan(end, gaps);
  return field;
}

}  // namespace isobit::flow
