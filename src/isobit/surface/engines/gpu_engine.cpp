#include <algorithm>

#include "isobit/surface/engines/engine_kinds.hpp"
#include "isobit/surface/engines/gpu_kernels.hpp"
#include "isobit/surface/engines/tiled_engine.hpp"

#if ISOBIT_HAS_CUDA

namespace isobit::surface {
namespace {

TilePlan required_plan(const System& system, const Schedule& schedule) {
  std::optional<TilePlan> plan = plan_for_gpu(system, gpu_shape(), schedule);
  if (!plan) throw InputError("no tile of this case fits in this GPU's shared memory; use --device cpu");
  return *std::move(plan);
}

class GpuEngine : public TiledEngine {
 public:
  GpuEngine(const System& system, const Device& device, Buffer<State> states, Tick now,
            const Schedule& schedule)
      : TiledEngine(system, device, required_plan(system, schedule), now),
        tables_(device, std::span<const std::byte>(plan_.tables.bytes)),
        device_pilot_(device, 1),
        totals_(device, tally_size() + 1) {
    hold(margin_.adopt(Share(system.model.lattice, system.ranks), std::move(states)));
  }

  Portion portion() override {
    const Buffer<State>& lattice = present();
    if (host_states_.size() == 0) host_states_ = Buffer<State>(device_.host(), lattice.size());
    if (host_tick_ != pilot_.now) lattice.download({host_states_.data(), host_states_.size()});
    host_tick_ = pilot_.now;
    return {margin_.share(), host_states_.data()};
  }

 private:
  void begin(std::span<const Tick> stops) override {
    if (stops_.size() < stops.size()) {
      stops_ = Buffer<Tick>(device_, 2 * stops.size());
      tallies_ = Buffer<Count>(device_, 2 * stops.size() * tally_size());
    }
    stops_.upload(stops);
  }

  void run_windows(std::span<const Tick> stops, std::span<Count> tallies) override {
    return margin_.share().is_split() ? run_in_step(stops, tallies) : run_alone(stops, tallies);
  }

  // `states` is on the host, with the margin; none is an empty lattice.
  void hold(Buffer<State> states) {
    const std::size_t bytes = margin_.share().layout().bytes();
    for (Buffer<State>& lattice : lattices_) {
      if (lattice.size() == bytes) continue;
      lattice = {};
      lattice = Buffer<State>(device_, bytes);
    }
    host_states_ = std::move(states);
    host_tick_ = pilot_.now;
    if (host_states_.size() > 0) present().upload({host_states_.data(), bytes});
  }

  // Runs windows that the GPU steers from `pilot`, whose stops begin at number `first_stop`.
  void launch(Pilot& pilot, int first_stop, int windows) {
    device_pilot_.upload({&pilot, 1});
    launch_windows(plan_,
                   {{lattices_[0].data(), lattices_[1].data()},
                    tables_.data(),
                    device_pilot_.data(),
                    stops_.data() + first_stop,
                    tallies_.data(),
                    totals_.data()},
                   windows);
    device_pilot_.download({&pilot, 1});
  }

  void run_alone(std::span<const Tick> stops, std::span<Count> tallies) {
    constexpr int kMostLaunches = 512;
    tallies_.upload(tallies);
    while (pilot_.is_running()) {
      // As many as it takes if all stand.
      int windows = 0;
      for (Pilot ahead = pilot_; ahead.is_running() && windows < kMostLaunches; ++windows)
        ahead.keep_window(stops.data());
      launch(pilot_, 0, windows);
    }
    tallies_.download(tallies);
  }

  // One window, of which this GPU's verdict is only a vote.
  void run_in_step(std::span<const Tick> stops, std::span<Count> tallies) {
    Pilot own = pilot_;
    own.stop = 0;
    own.stops = 1;
    own.base_slot = own.window.first_slot;
    std::vector<Count> totals(tally_size());
    tallies_.upload(totals);
    launch(own, pilot_.stop, 1);
    tallies_.download(totals);
    totals[tally::kFailed] = own.now == pilot_.now ? 1 : 0;
    if (judge_window(totals, stops, tallies)) margin_.exchange(present());
  }

  // The host's threads do the slot that failed, since their tiles can grow as far as it takes.
  void rescue(std::span<const Tick> stops, std::span<Count> tallies) override {
    portion();
    const auto host = make_thread_engine(system_, device_.host(),
                                         Margin(system_, {}).adopt(margin_.share(), std::move(host_states_)),
                                         pilot_.now, plan_.widened());
    const Tick end = pilot_.window.end_tick();
    std::vector<Count> totals = host->advance({&end, 1});
    // They are already those of all ranks.
    if (!system_.ranks.is_first()) std::ranges::fill(totals, 0);
    judge_window(totals, stops, tallies);
    // Where that is no rare accident, wider halos cost less.
    if (rescues_ % 4 == 0 && 100 * rescues_ >= pilot_.windows) widen();
    const Portion done = host->portion();
    const Share& share = margin_.share();
    if (share.is_split()) return hold(done.copy_as(share));
    present().upload({done.sites().row(0), share.layout().bytes()});
  }

  void widen() {
    std::optional<TilePlan> wider = plan_for_gpu(system_, gpu_shape(), plan_.widened());
    if (system_.ranks.any(!wider) || !wider) return;
    plan_ = *std::move(wider);
    margin_ = Margin(system_, plan_.job.tiling.halo);
    tables_ = Buffer<std::byte>(device_, std::span<const std::byte>(plan_.tables.bytes));
  }

  Buffer<State> host_states_;
  Tick host_tick_ = 0;
  Buffer<std::byte> tables_;
  Buffer<Pilot> device_pilot_;
  Buffer<Count> totals_;
  Buffer<Tick> stops_;
  Buffer<Count> tallies_;
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(const System& system, const Device& device, Buffer<State> states,
                                        Tick now, const Schedule& schedule) {
  return std::make_unique<GpuEngine>(system, device, std::move(states), now, schedule);
}

}  // namespace isobit::surface

#endif
