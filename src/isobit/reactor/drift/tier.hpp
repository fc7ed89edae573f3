#pragma once

#include <array>
#include <memory>

#include "isobit/reactor/drift/cascade_kernels.hpp"
#include "isobit/reactor/solve/coarse_share.hpp"

namespace isobit::reactor::drift {

/// One grid of a cascade, with its balance: removal * capacity * value + speed * net outflow = residual.
struct Tier {
  Device device;
  Box box;
  Couplings couplings;
  Field<float> capacities;
  Field<float> residuals = box.cell_field<float>(device, 1);
  // These are made by `equip`.
  Field<float> outflows;
  Field<float> inverses;
  Field<float> values;
  Field<float> next;
  float speed = 1;
  // The rest belongs to coarse grids.
  std::array<Field<float>, 3> upward;
  std::array<Field<float>, 3> downward;
  Joining joining{};
  std::unique_ptr<CoarseShare> share;

  /// With pairs of cells joined along each axis whose `shift` is 1. Couplings that are the same both ways are
  /// conductances, which weaken as cells grow longer.
  Tier joined(const std::array<int, 3>& shift, bool conducts);
  /// Sums a field of the grid that this one was joined from into one of its own.
  void collect(Field<float>& fine, Field<float>& sums) const;
  /// Prepares a grid that is to be solved on.
  void equip();

  void set_terms(float removal, float flow_speed);
  /// Takes the values of a grid that was joined from this one, or adds them to its own.
  void inherit(Tier& coarse, bool adds);
  /// Improves the values. `outside` is the value beyond the box.
  void relax(float outside, int passes);
  /// What the balance still lacks. It stays until the next pass.
  Field<float>& find_lack(float outside);
};

}  // namespace isobit::reactor::drift
