#pragma once

#include <array>
#include <string>

#include "isobit/io/archive.hpp"
#include "isobit/reactor/kinetics/blend.hpp"
#include "isobit/reactor/kinetics/history.hpp"
#include "isobit/reactor/solve/level.hpp"

namespace isobit::reactor {

/// The last states of a field.
class Past {
 public:
  /// A `least` that bounds nothing.
  static constexpr double kUnbounded = -1;

  Past(const Level& level, int per_cell);

  Blend blend(const Weights& weights) const;
  /// As StoreBlend does. The halos are left alone.
  void store(const Weights& weights, double least, Field<double>& field) const;
  void push(const Field<double>& field);
  Field<double>& newest() { return states_[0]; }
  void copy_from(const Past& other);
  void keep(Archive archive);

 private:
  std::array<Field<double>, kPast> states_;
};

}  // namespace isobit::reactor
