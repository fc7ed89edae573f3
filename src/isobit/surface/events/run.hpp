#pragma once

#include <memory>
#include <span>

#include "isobit/surface/events/compile/mechanism.hpp"
#include "isobit/surface/events/kernel/task.hpp"
#include "isobit/surface/events/rejection_free.hpp"
#include "isobit/surface/events/scaling.hpp"

namespace isobit::surface::events {

/// A rejection-free run. Between legs all of it is on the host.
class Run : public Trajectory {
 public:
  Run(Departure departure, int most_stops);

  int most_stops() const override { return most_stops_; }
  void aim(const Leg& leg) override;
  void advance() override;
  int readings() const override { return task_.head().readings; }
  void read(int index, Reading& reading) const override;
  Sites sites() override;
  void keep(Archive& archive) override;
  void report(Value& summary) const override { scaling_.report(events(), summary); }

  // For whoever runs the loop over events: `allow`, and then the loop and `attend` until the leg is over.
  const Mechanism& mechanism() const { return *mechanism_; }
  const Task& task() const { return task_; }
  std::size_t memory_bytes() const { return memory_.size(); }
  bool is_under_way() const { return under_way_; }
  /// The leg pauses after this much work, counted in draws.
  void allow(std::int64_t draws);
  /// Does what the loop has asked of the host. Throws if the run has failed.
  void attend();

 private:
  std::byte* busy() const { return task_.memory + task_.tables().busy_start; }
  std::span<std::int64_t> events() const {
    return {task_.tables().events.in(task_.memory), task_.tables().reactions};
  }
  void set_rates();
  /// Both are as in Layout. There are no states for an empty lattice, and no poses unless the model has them.
  void set_lattice(const State* states, const Pose* poses);
  void get_lattice(State* states, Pose* poses) const;

  const Model& model_;
  std::shared_ptr<const Mechanism> mechanism_;
  int most_stops_;
  Buffer<std::byte> memory_;
  std::unique_ptr<std::byte[]> records_;
  Task task_;
  Scaling scaling_;
  int window_ = 0;
  bool under_way_ = false;
  double budget_ = 0;
  std::vector<State> states_;
};

/// The draws to allow in the next leg, if `draws` took `seconds`, so that it takes about half a second.
double paced(double draws, double seconds);

}  // namespace isobit::surface::events
