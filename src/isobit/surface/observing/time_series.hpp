#pragma once

#include <string>
#include <vector>

#include "isobit/io/recorder.hpp"
#include "isobit/surface/engines/trajectory.hpp"

namespace isobit::surface {

/// The number of sites that each species holds.
std::vector<std::int64_t> sites_by_species(const Model& model, const Census& census);

/// Coverages, event counts and turnover frequencies in time; with `specnum` also as Zacros writes them.
class TimeSeries {
 public:
  TimeSeries(const Model& model, bool specnum)
      : model_(model), specnum_(specnum), earlier_events_(model.reactions.size()) {}

  /// Leaves out a reading that is of the same moment as the one before.
  void sample(const Reading& reading);
  /// Writes the samples taken since the last call.
  void flush(Recorder& recorder);
  /// After a flush.
  void keep(Archive archive);

 private:
  void add_specnum_line(const Reading& reading, const std::vector<std::int64_t>& sites);

  const Model& model_;
  bool specnum_;
  std::int64_t samples_ = 0;
  double earlier_time_ = 0;
  std::vector<std::int64_t> earlier_events_;
  std::vector<double> times_;
  std::vector<double> coverages_;
  std::vector<std::int64_t> molecules_;
  std::vector<std::int64_t> events_;
  std::vector<double> turnovers_;
  std::string specnum_lines_;
};

}  // namespace isobit::surface
