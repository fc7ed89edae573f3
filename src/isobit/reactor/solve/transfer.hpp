#pragma once

#include <optional>

#include "isobit/reactor/mesh/buckets.hpp"
#include "isobit/reactor/solve/coarse_share.hpp"
#include "isobit/reactor/solve/level.hpp"
#include "isobit/reactor/solve/multilevel_kernels.hpp"

namespace isobit::reactor {

/// Moves between a level and the next coarser one.
class Transfer {
 public:
  Transfer(const Level& fine, const Coarsening& coarsening);

  const CoarseShare& share() const { return share_; }
  /// Makes the coarse rows from the fine rows and flux, and sets the coarse flux to 1.
  void restrict_to(Level& coarse, Level& fine) const;
  void prolong_to(Level& fine, Level& coarse) const;
  /// Stops weakening the coarse couplings for the distance between centres. That overshoots where the flow
  /// between two coarse cells passes through a narrow place at their common side.
  void stiffen();

 private:
  void list_links(const Device& device, const Grid& fine, const Coarsening& coarsening, const Buckets& cells);
  void list_layers(const Level& fine, const Coarsening& coarsening);
  void fetch(Level& fine) const;

  /// If the level is shared, they bring a second child that lies above the slab, the layer above that, and
  /// the layers on both sides of all children.
  struct Fetches {
    LayerMoves child;
    LayerMoves beyond;
    LayerMoves around;
    /// Counted from the start of the slab.
    int first_around;
  };

  CoarseShare share_;
  std::optional<Fetches> fetches_;
  Buffer<int> cell_parents_;
  Buffer<int> layer_parents_;
  Buffer<int> child_starts_;
  Buffer<int> children_;
  Buffer<int> layer_starts_;
  Buffer<int> link_starts_;
  Buffer<FineLink> links_;
  Buffer<double> plane_ratios_;
  Buffer<double> layer_ratios_;
};

}  // namespace isobit::reactor
