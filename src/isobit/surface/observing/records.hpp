#pragma once

#include <vector>

#include "isobit/io/recorder.hpp"
#include "isobit/surface/observing/ledger.hpp"

// What a run writes besides its summary.
namespace isobit::surface {

/// The names of species, reactions and gases, and the unit cell.
void record_labels(const Model& model, Recorder& recorder);

/// Coverages, event counts and turnover frequencies in time.
class TimeSeries {
 public:
  TimeSeries(const Model& model, std::int64_t samples)
      : model_(model), samples_(samples), earlier_events_(model.reactions.size()) {}

  void sample(const Ledger& ledger, double time);
  /// Writes the samples taken since the last call.
  void flush(Recorder& recorder);

 private:
  const Model& model_;
  std::int64_t samples_;
  double earlier_time_ = 0;
  std::vector<std::int64_t> earlier_events_;
  std::vector<double> times_;
  std::vector<double> coverages_;
  std::vector<std::int64_t> events_;
  std::vector<double> turnovers_;
};

/// Appends the lattice to an array, which has the dimensions `leading` before those of the lattice.
void record_states(const Sites& sites, const std::string& name, std::vector<Dimension> leading,
                   Recorder& recorder);

/// Draws the lattice to scale; of a large one a corner, and of a solid one the lowest layer.
void draw_states(const Sites& sites, const std::string& name, Recorder& recorder);

/// How often two species lie at each offset within some shells, over one or more lattices.
class PairCorrelations {
 public:
  PairCorrelations(const Model& model, int shells);

  void sample(const Sites& sites, const Device& host);
  void record(Recorder& recorder) const;

 private:
  struct Offset {
    int site;
    Place other;
    double distance;
    std::vector<std::int64_t> counts;
  };

  void record_by_distance(Recorder& recorder) const;

  const Model& model_;
  std::vector<Offset> offsets_;
};

}  // namespace isobit::surface
