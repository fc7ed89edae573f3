#include <algorithm>

#include "isobit/surface/engines/engine_kinds.hpp"
#include "isobit/surface/engines/gpu_kernels.hpp"

#if ISOBIT_HAS_CUDA

namespace isobit::surface {
namespace {

TilePlan required_plan(const System& system, const Schedule& schedule) {
  std::optional<TilePlan> plan = plan_for_gpu(system, gpu_shape(system), schedule);
  if (!plan) throw InputError("no tile of this case fits in this GPU's shared memory; use --device cpu");
  return *std::move(plan);
}

class GpuEngine : public Engine {
 public:
  GpuEngine(const System& system, const Device& device, Buffer<State> states, Tick now,
            const Schedule& schedule)
      : system_(system),
        device_(device),
        plan_(required_plan(system, schedule)),
        pilot_(plan_.pilot(now)),
        host_states_(std::move(states)),
        tables_(device, std::span<const std::byte>(plan_.tables.bytes)),
        device_pilot_(device, 1),
        totals_(device, tally::size(plan_.job.counters) + 1) {
    for (Buffer<State>& lattice : lattices_) lattice = Buffer<State>(device, plan_.job.tiling.layout.bytes());
    if (host_states_.size() > 0) lattices_[0].upload({host_states_.data(), host_states_.size()});
  }

  std::vector<Count> advance(std::span<const Tick> stops) override {
    const int size = tally::size(plan_.job.counters);
    std::vector<Count> tallies(stops.size() * size);
    if (stops_.size() < stops.size()) {
      stops_ = Buffer<Tick>(device_, 2 * stops.size());
      tallies_ = Buffer<Count>(device_, 2 * tallies.size());
    }
    stops_.upload(stops);
    pilot_.begin(stops.data(), static_cast<int>(stops.size()));
    while (pilot_.is_running()) {
      tallies_.upload(tallies);
      while (pilot_.is_running()) run_windows(stops);
      tallies_.download(tallies);
      if (pilot_.stuck) rescue(stops, tallies);
    }
    return tallies;
  }

  Sites sites() override {
    const Buffer<State>& lattice = lattices_[pilot_.current];
    if (host_states_.size() == 0) host_states_ = Buffer<State>(device_.host(), lattice.size());
    if (host_tick_ != pilot_.now) lattice.download({host_states_.data(), host_states_.size()});
    host_tick_ = pilot_.now;
    return {system_.model.lattice, host_states_.data()};
  }

  EngineFigures figures() const override { return plan_.figures(pilot_, rescues_); }

 private:
  void run_windows(std::span<const Tick> stops) {
    // As many as it takes if all stand.
    constexpr int kMostLaunches = 512;
    int launches = 0;
    for (Pilot ahead = pilot_; ahead.is_running() && launches < kMostLaunches; ++launches)
      ahead.keep_window(stops.data());
    device_pilot_.upload({&pilot_, 1});
    launch_windows(plan_,
                   {{lattices_[0].data(), lattices_[1].data()},
                    tables_.data(),
                    device_pilot_.data(),
                    stops_.data(),
                    tallies_.data(),
                    totals_.data()},
                   launches);
    device_pilot_.download({&pilot_, 1});
  }

  // The host's threads do the slot that failed, since their tiles can grow as far as it takes.
  void rescue(std::span<const Tick> stops, std::vector<Count>& tallies) {
    sites();
    const auto host =
        make_thread_engine(system_, device_.host(), std::move(host_states_), pilot_.now, plan_.widened());
    const Tick end = pilot_.window.end_tick();
    const std::vector<Count> totals = host->advance({&end, 1});
    const auto size = static_cast<int>(totals.size());
    for (int entry = 0; entry < size; ++entry) pilot_.add_to_stop(tallies.data(), size, totals.data(), entry);
    pilot_.stuck = false;
    pilot_.keep_window(stops.data());
    Buffer<State>& lattice = lattices_[pilot_.current];
    lattice.upload({host->sites().row(0), lattice.size()});
    ++rescues_;
    // Where that is no rare accident, wider halos cost less.
    if (rescues_ % 4 != 0 || 100 * rescues_ < pilot_.windows) return;
    if (std::optional<TilePlan> wider = plan_for_gpu(system_, gpu_shape(system_), plan_.widened())) {
      plan_ = *std::move(wider);
      tables_ = Buffer<std::byte>(device_, std::span<const std::byte>(plan_.tables.bytes));
    }
  }

  System system_;
  Device device_;
  TilePlan plan_;
  Pilot pilot_;
  std::array<Buffer<State>, 2> lattices_;
  Buffer<State> host_states_;
  Tick host_tick_ = pilot_.now;
  Buffer<std::byte> tables_;
  Buffer<Pilot> device_pilot_;
  Buffer<Count> totals_;
  Buffer<Tick> stops_;
  Buffer<Count> tallies_;
  std::int64_t rescues_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(const System& system, const Device& device, Buffer<State> states,
                                        Tick now, const Schedule& schedule) {
  return std::make_unique<GpuEngine>(system, device, std::move(states), now, schedule);
}

}  // namespace isobit::surface

#endif
