#pragma once

#include <vector>

#include "isobit/io/recorder.hpp"
#include "isobit/surface/engines/trajectory.hpp"

namespace isobit::surface {

/// How often two species lie at each offset within some shells, over one or more lattices.
class PairCorrelations {
 public:
  PairCorrelations(const Model& model, int shells);

  /// It takes every rank.
  void sample(const Portion& portion, const Device& host);
  void record(Recorder& recorder) const;
  void keep(Archive archive);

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
