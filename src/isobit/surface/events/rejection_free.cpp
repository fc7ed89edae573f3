#include "isobit/surface/events/rejection_free.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include "isobit/compute/tasks.hpp"
#include "isobit/io/stopwatch.hpp"
#include "isobit/surface/events/costs.hpp"
#include "isobit/surface/events/ferry.hpp"

namespace isobit::surface {
namespace {

using events::Mechanism;
using events::Run;

// The points of a scan are read one by one, and most have the outline of one shortly before.
class RecentMechanisms {
 public:
  std::shared_ptr<const Mechanism> find(const events::Outline& outline) {
    for (const auto& mechanism : list()) {
      if (mechanism->outline() == outline) return mechanism;
    }
    return nullptr;
  }
  void add(const std::shared_ptr<const Mechanism>& mechanism) {
    constexpr std::size_t kMostKept = 8;
    const std::scoped_lock lock(mutex_);
    recent_.push_front(mechanism);
    if (recent_.size() > kMostKept) recent_.pop_back();
  }

 private:
  std::deque<std::shared_ptr<const Mechanism>> list() {
    const std::scoped_lock lock(mutex_);
    return recent_;
  }

  std::mutex mutex_;
  std::deque<std::shared_ptr<const Mechanism>> recent_;
};

// As many as keep the records of `runs` such runs to about 256 MiB.
int most_stops(const Departure& departure, std::size_t runs) {
  const std::size_t bytes = events::Record::bytes(departure.mechanism->tables()) * runs;
  return static_cast<int>(std::clamp<std::size_t>((std::size_t{256} << 20) / bytes, 8, 512));
}

class RunConvoy : public Convoy {
 public:
  RunConvoy(std::vector<Departure> departures, const Device& device)
      : device_(device), runs_(departures.size()), ferry_(device) {
    for_each_task(device.host(), std::ssize(runs_), [&](std::int64_t index, int /*worker*/) {
      const int stops = most_stops(departures[index], runs_.size());
      runs_[index] = std::make_unique<Run>(std::move(departures[index]), stops);
    });
  }

  Trajectory& member(int index) override { return *runs_[index]; }

  void advance() override {
    std::vector<Run*> aimed;
    for (const auto& run : runs_) {
      if (run->is_under_way()) aimed.push_back(run.get());
    }
    if (!device_.is_gpu() || are_stragglers(aimed))
      return paced(host_pace_, aimed, [&] { finish_on_host(aimed); });
    paced(gpu_pace_, aimed, [&] { ferry_.advance(aimed); });
    // Those that came back for new rates pause, or all others would wait for their second trip.
    std::erase_if(aimed, [](const Run* run) { return !run->is_under_way(); });
    for (Run* run : aimed) run->allow(0);
    finish_on_host(aimed);
  }

 private:
  template <class Work>
  static void paced(events::Pace& pace, std::span<Run* const> runs, const Work& work) {
    const Stopwatch stopwatch;
    for (Run* run : runs) run->allow(pace.draws());
    work();
    if (std::ranges::any_of(runs, &Run::is_out_of_budget)) pace.learn(stopwatch.seconds());
  }

  void finish_on_host(std::span<Run* const> runs) const {
    for_each_task(device_.host(), std::ssize(runs),
                  [&](std::int64_t index, int /*worker*/) { runs[index]->finish_leg_on_cpu(); });
  }

  // A GPU is quick only while it has many runs, and those of a scan may differ in length by decades.
  bool are_stragglers(std::span<Run* const> runs) const {
    double core = 0;
    double gpu = 0;
    for (const Run* run : runs) {
      const events::EventSeconds seconds = events::event_seconds(run->mechanism());
      core += seconds.core;
      gpu = std::max(gpu, seconds.gpu);
    }
    return 2 * runs.size() < runs_.size() && core / device_.host().threads() < gpu;
  }

  Device device_;
  std::vector<std::unique_ptr<Run>> runs_;
  events::Ferry ferry_;
  events::Pace gpu_pace_{2000};
  events::Pace host_pace_{2000};
};

}  // namespace

std::shared_ptr<const Mechanism> compile_events(const Model& model) {
  static RecentMechanisms recent;
  events::Outline outline(model);
  if (auto known = recent.find(outline)) return known;
  auto mechanism = std::make_shared<const Mechanism>(std::move(outline));
  recent.add(mechanism);
  return mechanism;
}

std::unique_ptr<Trajectory> make_rejection_free(Departure departure) {
  constexpr std::size_t kAsIfAmong = 64;
  const int stops = most_stops(departure, kAsIfAmong);
  return std::make_unique<Run>(std::move(departure), stops);
}

std::unique_ptr<Convoy> make_rejection_free_convoy(std::vector<Departure> departures, const Device& device) {
  return std::make_unique<RunConvoy>(std::move(departures), device);
}

}  // namespace isobit::surface
