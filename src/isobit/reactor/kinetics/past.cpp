#include "isobit/reactor/kinetics/past.hpp"

#include <algorithm>

#include "isobit/compute/launch.hpp"

namespace isobit::reactor {

Past::Past(const Level& level, int per_cell) {
  for (Field<double>& state : states_) state = level.make_field(per_cell);
}

Blend Past::blend(const Weights& weights) const {
  return {{states_[0].data(), states_[1].data(), states_[2].data()}, {weights[0], weights[1], weights[2]}};
}

void Past::store(const Weights& weights, double least, Field<double>& field) const {
  launch(field.device(), extent_of(field),
         StoreBlend{blend(weights), field.data(), field.layer_size(), least});
}

void Past::push(const Field<double>& field) {
  std::ranges::rotate(states_, states_.end() - 1);
  states_[0].copy_from(field);
}

void Past::copy_from(const Past& other) {
  for (int age = 0; age < kPast; ++age) states_[age].copy_from(other.states_[age]);
}

void Past::keep(Archive archive) {
  for (int age = 0; age < kPast; ++age) archive.keep(std::to_string(age), states_[age]);
}

}  // namespace isobit::reactor
