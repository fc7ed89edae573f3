#include "isobit/reactor/drift/drift.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "isobit/io/archive.hpp"
#include "isobit/reactor/drift/face_flows.hpp"
#include "isobit/reactor/drift/fuel_flow.hpp"
#include "isobit/reactor/drift/transport.hpp"

namespace isobit::reactor {

struct Drift::State {
  State(const Device& device, const FuelFlow& fuel_flow, const Mesh& mesh, std::span<const double> constants)
      : flow(fuel_flow),
        decay(constants.begin(), constants.end()),
        passage(device, flow, mesh),
        faces(passage, flow, mesh),
        transport(passage, mesh, static_cast<int>(decay.size())),
        outlets(decay.size()) {}

  double throughput() const { return speed * transport.throughput(); }

  const FuelFlow& flow;
  std::vector<double> decay;
  drift::Passage passage;
  drift::FaceFlows faces;
  drift::Transport transport;
  std::optional<drift::Loop> loop;
  std::vector<double> outlets;
  double carried_out = 0;
  double time = 0;
  double speed = 1;
};

Drift::Drift(const Device& device, const FuelFlow& flow, const Mesh& mesh, std::span<const double> decay)
    : state_(std::make_unique<State>(device, flow, mesh, decay)) {
  drift::Transport& transport = state_->transport;
  transport.set_flows(state_->faces.couplings());
  if (flow.loop_time) {
    if (!transport.passes_through() && transport.volume() > 0) {
      throw InputError(flow.location,
                       "flow: no fuel leaves the core, so none reaches the loop; name the "
                       "inlet and the outlet in flow.open, or remove flow.loop_time");
    }
    if (transport.throughput() == 0 && state_->faces.changes_with_time()) {
      throw InputError(flow.location,
                       "flow: the velocity is 0 at time 0, so loop_time gives the loop no "
                       "volume; give the full velocity, and start the pump with flow.speed");
    }
    state_->loop.emplace(*flow.loop_time * transport.throughput(), decay);
  }
  set_time(0);
}

Drift::~Drift() = default;

void Drift::set_time(double time) {
  State& state = *state_;
  state.speed = state.flow.speed.evaluate({time});
  if (state.speed < 0 || !std::isfinite(state.speed)) {
    throw InputError(state.flow.location,
                     fmt::format("flow.speed: is {} at {:.6g} s, but must be 0 or more", state.speed, time));
  }
  if (time != state.time && state.faces.changes_with_time()) {
    state.faces.set_time(time);
    state.transport.set_flows(state.faces.couplings());
  }
  state.time = time;
}

void Drift::solve(const Field<double>& sources, double rate, double tolerance, Field<double>& amounts) {
  State& state = *state_;
  state.carried_out = 0;
  for (int family = 0; family < std::ssize(state.decay); ++family) {
    const drift::Inlet inlet =
        state.loop ? state.loop->inlet(family, state.time, state.throughput()) : drift::Inlet{};
    state.outlets[family] = state.transport.solve(
        {family, rate + state.decay[family], state.speed, inlet, tolerance, rate == 0}, sources, amounts);
    state.carried_out += state.throughput() * ((1 - inlet.recycled) * state.outlets[family] - inlet.fixed);
  }
}

void Drift::accept() {
  if (state_->loop) state_->loop->accept(state_->time, state_->throughput(), state_->outlets);
}

void Drift::rewind(double time) {
  set_time(time);
  if (state_->loop) state_->loop->rewind(time, state_->throughput());
}

void Drift::take_loop(const Drift& other) { state_->loop = other.state_->loop; }

void Drift::keep(Archive& archive) {
  Archive loop = archive.within("loop");
  if (state_->loop) state_->loop->keep(loop);
}

FlowFigures Drift::figures() const {
  const State& state = *state_;
  return {state.faces.correction(), state.transport.volume(), state.throughput(), state.carried_out,
          state.transport.iterations()};
}

}  // namespace isobit::reactor
