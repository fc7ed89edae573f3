#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "isobit/surface/events/compile/draft.hpp"
#include "isobit/surface/events/compile/geometry.hpp"

namespace isobit::surface::events {

/// The tables of a model, without its rate constants. Many runs on many threads may share them.
class Mechanism {
 public:
  explicit Mechanism(Outline outline);

  const Outline& outline() const { return outline_; }
  const Tables& tables() const { return *reinterpret_cast<const Tables*>(block_.data()); }
  const Geometry& geometry() const { return geometry_; }
  const std::vector<Outcome>& outcomes() const { return outcomes_; }
  /// The mean number of groups that a move affects.
  double reach() const { return reach_; }

  // The blocks of a Task.
  std::span<const std::byte> block() const { return block_; }
  std::span<const std::byte> energies() const { return std::as_bytes(std::span(energies_)); }
  /// Made on first use.
  std::span<const std::byte> geometry_block() const;

 private:
  Outline outline_;
  std::vector<std::byte> block_;
  std::vector<double> energies_;
  std::vector<Outcome> outcomes_;
  Geometry geometry_;
  double reach_ = 0;
  mutable std::once_flag geometry_made_;
  mutable std::vector<std::byte> geometry_block_;
};

}  // namespace isobit::surface::events
