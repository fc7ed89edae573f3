#pragma once

#include <string>
#include <vector>

#include "isobit/io/recorder.hpp"
#include "isobit/surface/observing/outset.hpp"

namespace isobit::surface {

/// The number of sites that each species holds.
std::vector<std::int64_t> sites_by_species(const Model& model, const Census& census);

/// Coverages, event counts and turnover frequencies in time; with `specnum` also as Zacros writes them.
class TimeSeries {
 public:
  /// The model and the outset outlive it.
  TimeSeries(const Model& model, const Outset& outset, bool specnum);

  /// Leaves out a reading that is of the same moment as the one before.
  void sample(const Reading& reading);
  /// Writes the samples taken since the last call.
  void flush(Recorder& recorder);
  /// After a flush.
  void keep(Archive archive);
  SeriesPast past() const;

 private:
  double temperature_at(double time) const {
    return model_.conditions.temperature_at(outset_.engine_time(time));
  }
  bool has_temperatures() const;
  void add_specnum_line(const Reading& reading, const std::vector<std::int64_t>& sites);

  const Model& model_;
  const Outset& outset_;
  bool specnum_;
  std::int64_t samples_;
  double earlier_time_;
  std::vector<std::int64_t> earlier_events_;
  std::vector<double> times_;
  std::vector<double> coverages_;
  std::vector<std::int64_t> molecules_;
  std::vector<std::int64_t> events_;
  std::vector<double> turnovers_;
  std::string specnum_lines_;
};

}  // namespace isobit::surface
