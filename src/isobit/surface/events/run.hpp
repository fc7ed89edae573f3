#pragma once

#include <algorithm>
#include <exception>
#include <memory>
#include <span>

#include "isobit/surface/events/compile/mechanism.hpp"
#include "isobit/surface/events/kernel/task.hpp"
#include "isobit/surface/events/rejection_free.hpp"
#include "isobit/surface/events/scaling.hpp"

namespace isobit::surface::events {

/// How many draws a leg may make, so that it takes about half a second.
class Pace {
 public:
  explicit Pace(double draws) : draws_(draws) {}

  std::int64_t draws() const { return static_cast<std::int64_t>(draws_) + 1; }
  /// After a leg that used them up.
  void learn(double seconds) { draws_ *= std::min(16.0, 0.5 / seconds); }

 private:
  double draws_;
};

/// A rejection-free run. Between legs all of it is on the host. If it fails, whether at the start or later,
/// it stands still and `readings` throws, so that the others of a convoy go on.
class Run : public Trajectory {
 public:
  Run(Departure departure, int most_stops);

  int most_stops() const override { return most_stops_; }
  void aim(const Leg& leg) override;
  void advance() override;
  int readings() const override;
  void read(int index, Reading& reading) const override;
  Sites sites() override;
  std::vector<Pose> poses() const override;
  void keep(Archive& archive) override;
  void report(Value& summary) const override { scaling_.report(events(), summary); }

  // For whoever runs the loop over events: `allow`, and then the loop and `attend` until the leg is over.
  const Mechanism& mechanism() const { return *mechanism_; }
  const Task& task() const { return task_; }
  std::size_t memory_bytes() const { return memory_.size(); }
  bool is_under_way() const { return under_way_; }
  bool is_out_of_budget() const { return task_.head().status == Status::kOutOfBudget; }
  /// The leg pauses after this much work, counted in draws.
  void allow(std::int64_t draws);
  /// Does what the loop has asked of the host.
  void attend();
  void finish_leg_on_cpu();

 private:
  std::byte* busy() const { return task_.memory + task_.tables().busy_start; }
  std::span<std::int64_t> events() const {
    return {task_.tables().events.in(task_.memory), task_.tables().reactions};
  }
  template <class Work>
  void attempt(const Work& work);
  void lay_start(Buffer<State> states, std::vector<Pose> poses);
  void obey(Status status);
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
  std::exception_ptr failure_;
  Pace pace_;
  std::vector<State> states_;
};

}  // namespace isobit::surface::events
