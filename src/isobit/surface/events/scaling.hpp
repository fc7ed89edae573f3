#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "isobit/io/value.hpp"
#include "isobit/surface/model/model.hpp"

namespace isobit {
class Archive;
}

namespace isobit::surface::events {

/// Stiffness scaling: slows steps that are in equilibrium with their reverse and far more frequent than the
/// fastest step that is not. It goes by counts of events alone, and does nothing unless the model asks for
/// it.
class Scaling {
 public:
  explicit Scaling(const Model& model);

  /// By reaction, and at most 1. A step and its reverse have the same.
  const std::vector<double>& factors() const { return factors_; }
  /// The number of events after which the next adjustment is due.
  std::int64_t due() const { return due_; }
  /// `events` counts from time 0, by reaction.
  void adjust(std::span<const std::int64_t> events);

  void keep(Archive& archive);
  void report(std::span<const std::int64_t> events, Value& summary) const;

 private:
  bool is_in_equilibrium(std::int64_t forward, std::int64_t backward) const;
  std::vector<std::int64_t> recent(std::span<const std::int64_t> events) const;

  const Model& model_;
  std::vector<double> factors_;
  std::vector<double> least_factors_;
  /// By reaction: the events at the last adjustment, and those before it that happened while it was slowed.
  std::vector<std::int64_t> earlier_;
  std::vector<std::int64_t> while_slowed_;
  std::int64_t due_;
  std::int64_t adjustments_ = 0;
};

}  // namespace isobit::surface::events
