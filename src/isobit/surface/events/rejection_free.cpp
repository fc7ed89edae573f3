#include "isobit/surface/events/rejection_free.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <mutex>

#include "isobit/compute/tasks.hpp"
#include "isobit/surface/events/ferry.hpp"
#include "isobit/surface/model/rates.hpp"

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

// As many as keep the records of `runs` such runs to about 128 MB.
int most_stops(const Departure& departure, std::size_t runs) {
  const std::size_t bytes = events::Record::bytes(departure.mechanism->tables()) * runs;
  return static_cast<int>(std::clamp<std::size_t>((std::size_t{128} << 20) / bytes, 8, 512));
}

class GpuRun : public Run {
 public:
  GpuRun(Departure departure, int stops, const Device& gpu) : Run(std::move(departure), stops), ferry_(gpu) {}
  void advance() override { ferry_.advance({this}); }

 private:
  events::Ferry ferry_;
};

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
    if (device_.is_gpu()) return ferry_.advance(std::move(aimed));
    for_each_task(device_, std::ssize(aimed),
                  [&](std::int64_t index, int /*worker*/) { aimed[index]->advance(); });
  }

 private:
  Device device_;
  std::vector<std::unique_ptr<Run>> runs_;
  events::Ferry ferry_;
};

// A lattice tends to fill with what is slowest to leave it. So this is the rate at which the slowest kind of
// site is changed, by the fastest step that changes it; or infinity if there are only instant steps.
double slowest_turnover(const Model& model) {
  std::vector<double> fastest(model.census_size());
  for (const Reaction& reaction : model.reactions) {
    for (const Placement& placement : reaction.placements) {
      const double rate = reaction.instant ? kNever : lone_rate(model, reaction, placement);
      for (const Term& term : placement.terms) {
        double& known = fastest[model.census_index(term.place.site, term.before)];
        if (term.changes()) known = std::max(known, rate);
      }
    }
  }
  double slowest = kNever;
  for (const double rate : fastest) slowest = rate > 0 ? std::min(slowest, rate) : slowest;
  return slowest;
}

}  // namespace

std::shared_ptr<const Mechanism> compile_events(const Model& model) {
  static RecentMechanisms recent;
  events::Outline outline(model);
  if (auto known = recent.find(outline)) return known;
  auto mechanism = std::make_shared<const Mechanism>(std::move(outline));
  recent.add(mechanism);
  return mechanism;
}

std::unique_ptr<Trajectory> make_rejection_free(Departure departure, const Device& device) {
  constexpr std::size_t kAsIfAmong = 64;
  const int stops = most_stops(departure, kAsIfAmong);
  if (device.is_gpu()) return std::make_unique<GpuRun>(std::move(departure), stops, device);
  return std::make_unique<Run>(std::move(departure), stops);
}

std::unique_ptr<Convoy> make_rejection_free_convoy(std::vector<Departure> departures, const Device& device) {
  return std::make_unique<RunConvoy>(std::move(departures), device);
}

EventCosts costs_of(const Model& model, const Mechanism& mechanism) {
  const events::Tables& tables = mechanism.tables();
  double fastest = 0;
  for (const events::Source& source : mechanism.outline().sources) {
    const Reaction& reaction = model.reactions[source.reaction];
    if (!reaction.instant)
      fastest = std::max(fastest, lone_rate(model, reaction, reaction.placements[source.placement]));
  }
  const double turnover = std::sqrt(fastest) * std::sqrt(std::min(fastest, slowest_turnover(model)));
  const double reach = mechanism.reach();
  const bool by_class = tables.by_class != 0;
  return {
      .bytes = static_cast<double>(tables.busy_start) + tables.busy_bytes +
               static_cast<double>(mechanism.geometry().bytes()),
      .event_rate = turnover * static_cast<double>(model.lattice.site_count()),
      .core_seconds = by_class ? 4e-8 + 3e-9 * reach : 1e-7 + 2e-8 * reach,
      .gpu_seconds = by_class ? 2e-6 + 1e-7 * reach : 5e-6 + 1e-7 * reach,
      .full_gpu_seconds = (by_class ? 2e-6 + 1e-7 * reach : 5e-6 + 1e-7 * reach) / (by_class ? 8192 : 1024)};
}

bool prefers_rejection_free(const Model& model, double trial_rate) {
  const double trials_per_event = trial_rate / model.lattice.sites_per_cell() / slowest_turnover(model);
  // Trials spread over threads and a GPU, the better the larger the lattice is.
  const double worth = std::clamp(static_cast<double>(model.lattice.site_count()) / 1000, 20.0, 1000.0);
  return trials_per_event > worth;
}

}  // namespace isobit::surface
