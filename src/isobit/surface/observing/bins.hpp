#pragma once

#include <vector>

#include "isobit/surface/observing/cadence.hpp"

namespace isobit::surface {

/// A run's totals at the edge of a bin.
struct Mark {
  double time = 0;
  double events = 0;
  /// Reading::census_integral, and after it Reading::reaction_events.
  std::vector<double> totals;
  /// From the origin of the bins.
  double offset = 0;

  static Mark of(const Reading& reading);
};

struct BinPlan {
  /// Where the bins begin. They cover the second half of the run if it is negative.
  double origin = -1;
  /// There are between this many and twice as many. It is a power of two.
  int fewest = 32;
  /// The limits of the run, and whether it may end before its time.
  Moment limit;
  bool may_end_early = false;
  bool has_rule = false;
  /// The time in which an engine that makes trials tries each cell once, or 0. Such an engine cannot stop at
  /// counts, and bins much shorter would tell nothing new.
  double sweep = 0;
  /// The run counts from here: its start, or its last change.
  Mark start;
};

/// Cuts time into bins whose width is a power of two, and which merge in pairs as the run grows. Their edges
/// thus depend on the time reached alone: not on the samples, nor on an earlier end that the run was extended
/// from. Edges that could not survive to the end are left out from the start.
class Bins {
 public:
  explicit Bins(const BinPlan& plan);

  /// With `tests`, the leg ends at the next of the edges that `take` singles out.
  void add_stops(Itinerary& itinerary, bool tests = false) const;
  /// Marks an edge if one has come. True at four edges in each doubling of time, where rules are tested.
  bool take(const Moment& now, const Reading& reading);
  /// The time since the origin at the last edge.
  double span() const { return passed_; }
  /// The edges for a run that ends with `last`, which is the last of them. If it never reached the origin,
  /// they begin at its start.
  std::vector<Mark> edges(double end, const Reading& last) const;
  void keep(Archive archive);

 private:
  double origin() const { return plan_.origin < 0 ? plan_.start.time : plan_.origin; }
  double width(double span) const;
  double offset_after(double offset) const;
  double first_offset(double span) const;
  bool is_waiting() const { return passed_ >= 0 && opened_ == 0; }

  BinPlan plan_;
  /// No bin is finer than it would be for this span.
  double least_span_ = 0;
  /// Where nothing gives a scale of time, edges begin at this offset or this count, whichever comes first.
  Moment opening_;
  std::int64_t opened_ = 1;
  /// The offset up to which edges are done; negative before the origin.
  double passed_ = -1;
  std::vector<Mark> marks_;
};

}  // namespace isobit::surface
