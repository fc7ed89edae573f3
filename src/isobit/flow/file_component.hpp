#pragma once

#include <optional>
#include <string>
#include <vector>

#include "isobit/flow/calendar.hpp"
#include "isobit/flow/velocity.hpp"

namespace isobit {
class ArrayFile;
}

namespace isobit::flow {

struct FileDimension;
struct FileSettings;

/// The keys that FileSettings looks for.
std::vector<std::string> shared_file_keys();

/// Reads the components of a velocity that come from files, and sets their times on one clock.
class FileReader {
 public:
  /// `velocity` must outlive it.
  FileReader(Setting table, const Velocity& velocity, double end)
      : table_(std::move(table)), velocity_(velocity), end_(end) {}

  FileComponent read(const Setting& component, int axis);

  /// Whether any file was in physical units.
  bool has_units() const { return has_units_; }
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

  Setting table_;
  const Velocity& velocity_;
  double end_;
  bool has_units_ = false;
  std::optional<Clock> clock_;  ///< that of the first component with times
  double start_ = 0;            ///< seconds on that clock, from its calendar's 1970 if it has an epoch
};

}  // namespace isobit::flow
