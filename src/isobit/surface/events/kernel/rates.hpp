#pragma once

#include <compare>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/surface/events/kernel/tables.hpp"
#include "isobit/surface/model/model.hpp"
#include "isobit/surface/rules/bits.hpp"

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
  ISOBIT_INLINE const Twins& twins(Index fit) const { return twins_[fit]; }

  /// It reads all the group's sites, since a jump that depends on them would cost more.
  template <class Read>
  ISOBIT_INLINE Index fit(const Root root, const Read& read) const {
    std::int32_t node = root.node;
    ISOBIT_SHORT_LOOP
    for (Index index = root.places.first; index < root.places.last; ++index)
      node = matcher_[node + read(group_places_[index])];
    return static_cast<Index>(-node);
  }

  /// The order of the sum is part of the result.
  template <class Read>
  ISOBIT_INLINE double energy(const Form& form, const Read& read) const {
    double sum = 0;
    ISOBIT_SHORT_LOOP
    for (Index first = form.rows.first; first < form.rows.last; first += kRowsAtOnce) {
      double terms[kRowsAtOnce];
      for (Index one = 0; one < kRowsAtOnce; ++one) {
        const Row row = rows_[first + one < form.rows.last ? first + one : first];
        terms[one] = energies_[row.first + read(row.place)];
      }
      for (Index one = 0; one < kRowsAtOnce; ++one) sum += first + one < form.rows.last ? terms[one] : 0;
    }
    for (Index index = form.branches.first; index < form.branches.last;) {
      const Branch branch = branches_[index++];
      if (read(branch.place) == branch.code) {
        sum += energies_[branch.energy];
      } else {
        index = branch.skip;
      }
    }
    return energies_[form.constant] + sum;
  }

  /// Without the part of the fields.
  template <class Read>
  ISOBIT_INLINE Influence influence(const Rating& rating, const Read& read) const {
    Influence influence{energy(rating.form, read), 0};
    for (Index index = rating.bystanders.first; index < rating.bystanders.last; ++index) {
      const Watch watch = bystanders_[index];
      influence.entry += read(watch.place) == watch.code ? watch.stride : 0;
    }
    return influence;
  }

 private:
  // A GPU's thread waits for loads together only if they are written together.
#ifdef __CUDA_ARCH__
  static constexpr Index kRowsAtOnce = 8;
#else
  static constexpr Index kRowsAtOnce = 1;
#endif

  ISOBIT_INLINE Raters(const Tables& tables, const std::byte* mechanism, const double* energies)
      : matcher_(tables.matcher.in(mechanism)),
        group_places_(tables.group_places.in(mechanism)),
        ratings_(tables.ratings.in(mechanism)),
        twins_(tables.twins.in(mechanism)),
        rows_(tables.rows.in(mechanism)),
        branches_(tables.branches.in(mechanism)),
        bystanders_(tables.bystanders.in(mechanism)),
        energies_(energies) {}

  const std::int32_t* matcher_;
  const Index* group_places_;
  const Rating* ratings_;
  const Twins* twins_;
  const Row* rows_;
  const Branch* branches_;
  const Watch* bystanders_;
  const double* energies_;
};

}  // namespace isobit::surface::events
