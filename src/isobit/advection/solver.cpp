#include "isobit/advection/solver.hpp"

#include <fmt/core.h>

#include "isobit/advection/itinerary.hpp"
#include "isobit/advection/observation.hpp"
#include "isobit/advection/output.hpp"
#include "isobit/advection/replacement.hpp"
#include "isobit/advection/transport.hpp"
#include "isobit/io/stopwatch.hpp"
#include "isobit/solver/steering.hpp"

namespace isobit::advection {
namespace {

// Beside the splitting error, the one that the transverse term removes falls as 1 / Courant^2. Files and
// walls of steps have a larger error of their own.
bool wants_transverse(const Terrain& terrain, const StepChoice& steps) {
  constexpr double kMostCourant = 4;
  const Model& model = terrain.model();
  const double courant_of_sweep = steps.courant / (model.has_sources() ? 2 : 1);
  const bool pays = courant_of_sweep <= kMostCourant && model.velocity.level_bytes() == 0 &&
                    terrain.cells().kinds == nullptr && !model.domain().on_sphere();
  return model.domain().dimensions > 1 && model.transverse.value_or(pays);
}

StepChoice steps_for(Terrain& terrain) {
  const StepChoice steps = choose_steps(terrain);
  terrain.expect_courant(steps.courant);
  return steps;
}

class AdvectionSolver : public Solver, public Steering {
 public:
  AdvectionSolver(const Model& model, const Device& device)
      : model_(model),
        terrain_(model, device),
        steps_(steps_for(terrain_)),
        itinerary_(model, steps_),
        total_steps_(itinerary_.steps_left()),
        transverse_(wants_transverse(terrain_, steps_)),
        transport_(terrain_, transverse_),
        state_(initial_state(terrain_, transport_.scratch())) {
    if (transverse_) terrain_.use_face_means();
  }

  // The last step is left for `conclude`.
  bool finished() const override { return has_begun_ && itinerary_.steps_taken() + 1 >= total_steps_; }
  double progress() const override {
    return static_cast<double>(itinerary_.steps_taken()) / static_cast<double>(total_steps_);
  }

  // A piece has a set number of steps, since a look at the clock would make all ranks, and a GPU, wait.
  void advance(Recorder& recorder) override {
    begin(recorder);
    const double began = stepping_seconds_;
    for (std::int64_t left = piece_steps_; left > 0; --left) {
      if (is_paused() || take_step(itinerary_.next(), recorder)) return wait_for_device();
    }
    wait_for_device();
    const double wanted_seconds = terrain_.is_split() ? 0.5 : 0.2;
    const double seconds = std::ranges::max(terrain_.device().ranks().gather_each(stepping_seconds_ - began));
    const double growth = std::min(wanted_seconds / seconds, 16.0);
    piece_steps_ =
        std::max<std::int64_t>(1, static_cast<std::int64_t>(growth * static_cast<double>(piece_steps_)));
  }

  void conclude(Recorder& recorder) override {
    if (itinerary_.steps_taken() < total_steps_) take_step(itinerary_.next(), recorder);
  }

  Value report(Recorder& recorder) override {
    Value report;
    report["steps"] = total_steps_;
    report["step"] = steps_.part();
    report["courant"] = steps_.courant;
    report["subdivision"] = steps_.subdivision;
    if (steps_.subdivision > 1) {
      report["note"] = fmt::format("the step {:.6g} would fold cells, so each was subdivided into {}",
                                   steps_.step, steps_.subdivision);
    }
    report["halved_sweeps"] = transport_.halved_sweeps();
    report["order"] = model_.order;
    report["transverse"] = transverse_;
    report["non_negative"] = state_.non_negative;
    report.merge(output(recorder).record_fields(model_.end));
    return report;
  }

  Value schedule() const override {
    Value figures;
    figures["cell_steps_per_second"] =
        static_cast<double>(model_.domain().cells().size()) * timed_steps_ / stepping_seconds_;
    if (terrain_.is_split()) figures["halo_layers"] = transport_.halo_layers();
    return figures;
  }

  std::vector<std::string> warnings() const override {
    if (!itinerary_.has_changed_step()) return {};
    return {
        fmt::format("the step became {:.9g} only in the course of the run, so an unbroken run "
                    "has other bits",
                    steps_.part())};
  }

  Value settled() const override {
    Value settings;
    Value& run = settings["run"];
    run["step"] = model_.step.value_or(steps_.step);
    run["steps"] = Value();
    run["tolerance"] = Value();
    run["transverse"] = transverse_;
    return settings;
  }

  double time() const override { return is_paused() ? std::min(pause_, model_.end) : itinerary_.time(); }
  double end() const override { return model_.end; }
  void pause_at(double time) override { pause_ = time; }
  bool is_paused() const override { return finished() || (has_begun_ && itinerary_.next().to > pause_); }

  // The step up to the pause is taken back afterwards.
  Value inspect(Recorder& recorder) override {
    std::vector<std::byte> saved;
    Archive saving = Archive::into(saved);
    keep_fields(saving);
    transport_.take({itinerary_.time(), time(), true}, state_);
    output(recorder).record_grid();
    Value figures = output(recorder).record_fields(time());
    Archive restoring(saved);
    keep_fields(restoring);
    return figures;
  }

  void prepare_change(Recorder& recorder) override {
    const double present = time();
    begin(recorder);
    if (!itinerary_.is_at_stop() || present > itinerary_.time())
      take_step({itinerary_.time(), present, true}, recorder);
    pause_ = present;
    itinerary_.free_step();
    total_steps_ = itinerary_.steps_taken() + itinerary_.steps_left();
  }
  Value framework() const override { return framework_of(terrain_, state_); }
  void check(const Replacement& field) override {
    check_field(terrain_, field, state_, transport_.scratch());
  }
  void replace(const Replacement& field) override {
    replace_field(terrain_, field, state_, transport_.scratch());
  }

  void keep(Archive& archive) override {
    archive.keep("has_begun", has_begun_);
    itinerary_.keep(archive.within("itinerary"));
    keep_fields(archive);
    total_steps_ = itinerary_.steps_taken() + itinerary_.steps_left();
  }

 private:
  Output output(Recorder& recorder) { return {terrain_, state_, transport_.scratch(), recorder}; }

  void keep_fields(Archive& archive) {
    transport_.keep(archive);
    state_.keep(archive);
  }

  void begin(Recorder& recorder) {
    if (std::exchange(has_begun_, true)) return;
    output(recorder).record_grid();
    record_stop(recorder);
  }

  /// Returns whether it has reached a stop.
  bool take_step(const TimeStep& step, Recorder& recorder) {
    const Stopwatch watch;
    transport_.take(step, state_);
    itinerary_.pass(step);
    stepping_seconds_ += watch.seconds();
    ++timed_steps_;
    if (step.is_last) record_stop(recorder);
    return step.is_last;
  }

  void wait_for_device() {
    const Stopwatch watch;
    terrain_.device().synchronize();
    stepping_seconds_ += watch.seconds();
  }

  void record_stop(Recorder& recorder) {
    output(recorder).record_budget(itinerary_.time());
    if (itinerary_.take_snapshot()) output(recorder).record_snapshot(itinerary_.time());
  }

  const Model& model_;
  Terrain terrain_;
  StepChoice steps_;
  Itinerary itinerary_;
  std::int64_t total_steps_;
  bool transverse_;
  Transport transport_;
  State state_;
  bool has_begun_ = false;
  double pause_ = INFINITY;

  std::int64_t piece_steps_ = 1;
  double timed_steps_ = 0;
  double stepping_seconds_ = 0;
};

}  // namespace

std::unique_ptr<Solver> start_solver(const Model& model, const Device& device) {
  return std::make_unique<AdvectionSolver>(model, device);
}

}  // namespace isobit::advection
