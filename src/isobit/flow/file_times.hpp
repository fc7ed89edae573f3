#pragma once

#include <optional>
#include <string>
#include <vector>

#include "isobit/flow/calendar.hpp"
#include "isobit/flow/dimensions.hpp"
#include "isobit/flow/velocity.hpp"

namespace isobit::flow {

/// Sets the times of a velocity's files on one clock, and checks that they cover a run from 0 to `end`.
class FileTimes {
 public:
  FileTimes(double end, bool bridges_gaps) : end_(end), bridges_gaps_(bridges_gaps) {}

  /// Gives the component its times.
  void read(const ArrayFile& file, const FileDimension& time, const FileSettings& settings,
            FileComponent& component);
  /// The date of time 0, or empty.
  std::string start_date() const;

 private:
  /// A file's times: a unit in seconds, counted from a date if the file names one.
  struct Clock {
    double unit = 1;
    std::optional<double> epoch;
    Calendar calendar = Calendar::kStandard;
  };

  static Clock clock_of(const FileDimension& time, bool physical, const FileSettings& settings);
  std::vector<double> read_times(const ArrayFile& file, const FileDimension& time, bool physical,
                                 const FileSettings& settings);
  std::vector<double> from_start(std::vector<double> times, const Clock& clock, double first,
                                 const FileSettings& settings);
  void check_times(const FileComponent& component, bool may_be_uneven) const;

  double end_;
  bool bridges_gaps_;
  std::optional<Clock> clock_;  ///< that of the first component with times
  double start_ = 0;            ///< seconds on that clock, from its calendar's 1970 if it has an epoch
};

}  // namespace isobit::flow
