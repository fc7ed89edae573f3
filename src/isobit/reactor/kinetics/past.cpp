#include "isobit/reactor/kinetics/past.hpp"

#include "isobit/compute/launch.hpp"
#include "isobit/reactor/solve/slots.hpp"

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
  age(states_);
  states_[0].copy_from(field);
}

void Past::copy_from(const Past& other) {
  for (int slot = 0; slot < kPast; ++slot) states_[slot].copy_from(other.states_[slot]);
}

void Past::keep(Archive archive) {
  for (int slot = 0; slot < kPast; ++slot) archive.keep(std::to_string(slot), states_[slot]);
}

}  // namespace isobit::reactor
