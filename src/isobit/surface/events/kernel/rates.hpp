#pragma once

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/surface/events/kernel/tables.hpp"
#include "isobit/surface/model/model.hpp"

// Which moves fit and how fast they are. `read(place)` gives the code of a site around the move's cell.
namespace isobit::surface::events {

/// Rates are kept within these, so that no sum of them overflows or is subnormal. Reaching the upper one
/// ends the run.
inline constexpr double kLeastRate = 1e-280;
inline constexpr double kMostRate = 1e280;

/// The least and the most of 1/kT over a span of time.
struct Heat {
  double least = 0;
  double most = 0;
  /// What a rate below kLeastRate counts as. Under a ramp it may yet grow, so it is not 0.
  double floor = 0;

  ISOBIT_INLINE static Heat at(const Conditions& conditions, double from, double to) {
    if (conditions.thermal_energy == 0) return {};
    const double first = 1 / conditions.thermal_energy_at(from);
    const double last = 1 / conditions.thermal_energy_at(to);
    return {first < last ? first : last, first < last ? last : first, from < to ? kLeastRate : 0};
  }

  /// The most that exp(energy / kT) reaches.
  ISOBIT_INLINE double boltzmann(double energy) const {
    const double exponent = energy * (energy > 0 ? most : least);
    return isobit::exp(exponent < 700 ? exponent : 700.0);
  }
};

/// All that a move's surroundings do to its rate.
struct Influence {
  /// The change in the lattice's energy; for RateLaw::kInitialState, less the energy beforehand.
  double energy = 0;
  Index entry = 0;

  friend auto operator<=>(const Influence&, const Influence&) = default;
};

/// The most that a rate reaches at `heat`, for which `kinetics.lone_factor` must hold.
ISOBIT_INLINE double rate_of(const Kinetics& kinetics, const double* factors, const Influence& influence,
                             const Heat& heat) {
  const double barrier = kinetics.barrier.at(influence.energy);
  double rate = kinetics.prefactor * factors[kinetics.table + influence.entry];
  rate *= barrier == kinetics.lone_barrier ? kinetics.lone_factor : heat.boltzmann(-barrier);
  if (kinetics.law != RateLaw::kBep) rate *= rate_factor(kinetics.law, heat.boltzmann(-influence.energy));
  return rate < kLeastRate ? heat.floor : (rate < kMostRate ? rate : kMostRate);
}

class Raters {
 public:
  ISOBIT_INLINE Raters(const std::byte* mechanism, const double* energies)
      : Raters(*reinterpret_cast<const Tables*>(mechanism), mechanism, energies) {}

  ISOBIT_INLINE const Rating& rating(Index move) const { return ratings_[move]; }

  /// The first of a group's moves that fit, or a negative number. Its twins follow it.
  template <class Read>
  ISOBIT_INLINE std::int32_t first_fit(std::int32_t node, const Read& read) const {
    while (node > 0) node = matcher_[node + 1 + read(matcher_[node])];
    return ~node;
  }

  template <class Read, class Visit>
  ISOBIT_INLINE void for_each_fit(std::int32_t root, const Read& read, const Visit& visit) const {
    std::int32_t move = first_fit(root, read);
    for (bool more = move >= 0; more; more = ratings_[move++].has_twin != 0) visit(static_cast<Index>(move));
  }

  /// The order of the sum is part of the result.
  template <class Read>
  ISOBIT_INLINE double energy(const Form& form, const Read& read) const {
    double sum = 0;
    for (Index index = form.rows.first; index < form.rows.last; ++index) {
      const Row row = rows_[index];
      sum += energies_[row.first + read(row.place)];
    }
    for (Index index = form.branches.first; index < form.branches.last;) {
      const Branch branch = branches_[index++];
      if (read(branch.place) == branch.code) {
        sum += energies_[branch.energy];
      } else {
        index = branch.skip;
      }
    }
    return sum;
  }

  template <class Read>
  ISOBIT_INLINE Influence influence(const Rating& rating, const Read& read) const {
    Influence influence{energies_[rating.own_energy] + energy(rating.form, read), 0};
    for (Index index = rating.bystanders.first; index < rating.bystanders.last; ++index) {
      const Watch watch = bystanders_[index];
      influence.entry += read(watch.place) == watch.code ? watch.stride : 0;
    }
    return influence;
  }

 private:
  ISOBIT_INLINE Raters(const Tables& tables, const std::byte* mechanism, const double* energies)
      : matcher_(tables.matcher.in(mechanism)),
        ratings_(tables.ratings.in(mechanism)),
        rows_(tables.rows.in(mechanism)),
        branches_(tables.branches.in(mechanism)),
        bystanders_(tables.bystanders.in(mechanism)),
        energies_(energies) {}

  const std::int32_t* matcher_;
  const Rating* ratings_;
  const Row* rows_;
  const Branch* branches_;
  const Watch* bystanders_;
  const double* energies_;
};

}  // namespace isobit::surface::events
