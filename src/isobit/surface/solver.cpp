#include "isobit/surface/solver.hpp"

#include <algorithm>
#include <exception>
#include <stdexcept>

#include "isobit/compute/tasks.hpp"
#include "isobit/surface/events/rejection_free.hpp"
#include "isobit/surface/observing/trial_trajectory.hpp"

namespace isobit::surface {
namespace {

Departure departure_of(const SurfaceCase& surface, const Device& host) {
  return {
      &surface.model,          surface.mechanism,
      surface.dynamics.seed,   starting_states(surface.model, surface.start, surface.dynamics.random, host),
      surface.output.specnum,  surface.start.carried ? surface.start.carried->poses : std::vector<Pose>(),
      surface.outset.ramp_time};
}

/// A family whose members advance each by itself.
class SurfaceSolver : public Family {
 public:
  SurfaceSolver(const SurfaceCase& surface, const Device& device, const Schedule& schedule)
      : Family(surface, device.host()),
        crew_(size() > 1 && runs_side_by_side(surface, device) ? device : Device::cpu()) {
    const Device each = crew_.threads() > 1 ? Device::cpu() : device;
    for (int index = 0; index < size(); ++index) {
      const SurfaceCase& run = member(index);
      trajectories_.push_back(run.makes_trials() ? make_trial_trajectory(run.system(), run.start, each,
                                                                         schedule, run.output.specnum)
                                                 : make_rejection_free(departure_of(run, each.host())));
      add(*trajectories_.back(), each.host());
    }
  }

  // A leg for each thread, of the runs that are furthest behind.
  void advance(Recorder& recorder) override {
    std::vector<int> due;
    for (int index = 0; index < size(); ++index) {
      if (!run(index).is_paused()) due.push_back(index);
    }
    std::ranges::sort(due, {}, [&](int index) { return std::pair(run(index).progress(), index); });
    due.resize(std::min<std::size_t>(due.size(), crew_.threads()));
    const auto move = [&](std::int64_t task, int /*worker*/) {
      run(due[task]).aim();
      trajectories_[due[task]]->advance();
    };
    if (due.size() == 1) {
      move(0, 0);
    } else {
      for_each_task(crew_, std::ssize(due), move);
    }
    for (const int index : due) observe(index, recorder);
  }

 private:
  Device crew_;
  std::vector<std::unique_ptr<Trajectory>> trajectories_;
};

/// A family in a convoy. A run that fails ends its own family, and no other.
class Passengers : public Family {
 public:
  Passengers(const SurfaceCase& surface, const Device& host) : Family(surface, host), failures_(size()) {}

  void observe_or_fail(int index, Recorder& recorder) {
    try {
      observe(index, recorder);
    } catch (const std::exception&) {
      failures_[index] = std::current_exception();
    }
  }
  void throw_failure() const {
    for (const std::exception_ptr& failure : failures_) {
      if (failure) std::rethrow_exception(failure);
    }
  }

  bool finished() const override {
    return std::ranges::count(failures_, nullptr) < size() || Family::finished();
  }
  void advance(Recorder& /*recorder*/) override {
    throw std::logic_error("a run of a batch cannot advance alone");
  }
  Value report(Recorder& recorder) override {
    throw_failure();
    return Family::report(recorder);
  }

 private:
  std::vector<std::exception_ptr> failures_;
};

/// Families whose members all advance in one convoy.
class SurfaceBatch : public Batch {
 public:
  SurfaceBatch(std::span<const SurfaceCase* const> surfaces, const Device& device)
      : host_(device.host()), families_(surfaces.size()) {
    for_each_task(host_, std::ssize(surfaces), [&](std::int64_t index, int /*worker*/) {
      families_[index] =
          std::make_unique<Passengers>(*surfaces[index], surfaces.size() > 1 ? Device::cpu() : host_);
    });
    for (int family = 0; family < std::ssize(families_); ++family) {
      for (int index = 0; index < families_[family]->size(); ++index) seats_.push_back({family, index});
    }
    std::vector<Departure> departures(seats_.size());
    for_each_task(host_, std::ssize(seats_), [&](std::int64_t seat, int /*worker*/) {
      departures[seat] =
          departure_of(families_[seats_[seat].family]->member(seats_[seat].index), Device::cpu());
    });
    convoy_ = make_rejection_free_convoy(std::move(departures), device);
    for (int seat = 0; seat < std::ssize(seats_); ++seat)
      families_[seats_[seat].family]->add(convoy_->member(seat), Device::cpu());
  }

  Passengers& solver(std::size_t run) override { return *families_[run]; }

  void advance(std::span<Recorder* const> recorders) override {
    std::vector<Seat> due;
    for (const Seat& seat : seats_) {
      Passengers& family = *families_[seat.family];
      if (!family.run(seat.index).is_paused() && !family.finished()) due.push_back(seat);
    }
    for_each_task(host_, std::ssize(due), [&](std::int64_t task, int /*worker*/) {
      families_[due[task].family]->run(due[task].index).aim();
    });
    convoy_->advance();
    for_each_task(host_, std::ssize(due), [&](std::int64_t task, int /*worker*/) {
      families_[due[task].family]->observe_or_fail(due[task].index, *recorders[due[task].family]);
    });
  }

 private:
  struct Seat {
    int family;
    int index;
  };

  Device host_;
  std::vector<std::unique_ptr<Passengers>> families_;
  std::vector<Seat> seats_;
  std::unique_ptr<Convoy> convoy_;
};

/// One family as a batch.
class ConvoySolver : public RunSolver {
 public:
  ConvoySolver(const SurfaceCase& surface, const Device& device) : batch_(std::array{&surface}, device) {}

  Run& own_run() override { return family_.own_run(); }
  bool finished() const override { return family_.finished(); }
  void advance(Recorder& recorder) override {
    batch_.advance(std::array{&recorder});
    family_.throw_failure();
  }
  double progress() const override { return family_.progress(); }
  Value report(Recorder& recorder) override { return family_.report(recorder); }
  Value schedule() const override { return family_.schedule(); }
  std::vector<std::string> warnings() const override { return family_.warnings(); }
  void keep(Archive& archive) override { family_.keep(archive); }

 private:
  SurfaceBatch batch_;
  Passengers& family_ = batch_.solver(0);
};

}  // namespace

bool runs_side_by_side(const SurfaceCase& surface, const Device& device) {
  if (device.is_gpu() || device.ranks().count() > 1) return false;
  return !surface.makes_trials() || surface.model.lattice.site_count() <= 1 << 22;
}

std::unique_ptr<RunSolver> make_solver(const SurfaceCase& surface, const Device& device,
                                       const Schedule& schedule) {
  if (device.is_gpu() && !surface.makes_trials()) return std::make_unique<ConvoySolver>(surface, device);
  return std::make_unique<SurfaceSolver>(surface, device, schedule);
}

std::unique_ptr<Batch> make_batch(std::span<const SurfaceCase* const> surfaces, const Device& device) {
  return std::make_unique<SurfaceBatch>(surfaces, device);
}

}  // namespace isobit::surface
