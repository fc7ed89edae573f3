#include "isobit/advection/solver.hpp"

#include <fmt/core.h>

#include "isobit/advection/observation.hpp"
#include "isobit/advection/output.hpp"
#include "isobit/advection/step_choice.hpp"
#include "isobit/advection/transport.hpp"
#include "isobit/io/stopwatch.hpp"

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

class AdvectionSolver : public Solver {
 public:
  AdvectionSolver(const Model& model, const Device& device)
      : model_(model),
        terrain_(model, device),
        steps_(choose_steps(terrain_)),
        total_steps_(steps_.total(model)),
        transverse_(wants_transverse(terrain_, steps_)),
        transport_(terrain_, transverse_),
        state_(initial_state(terrain_, transport_.scratch())) {
    if (transverse_) terrain_.use_face_means();
  }

  bool finished() const override { return steps_taken_ == total_steps_; }
  double progress() const override {
    return static_cast<double>(steps_taken_) / static_cast<double>(total_steps_);
  }

  void advance(Recorder& recorder) override {
    constexpr double kPieceSeconds = 0.2;
    if (steps_taken_ == 0) {
      output(recorder).record_grid();
      record_stop(recorder);
    }
    const double stop =
        snapshots_taken_ < model_.snapshots.size() ? model_.snapshots[snapshots_taken_] : model_.end;
    const std::int64_t count = steps_.steps_in(stop - last_stop_);
    const auto time_after = [&](std::int64_t steps) {
      return steps == count
                 ? stop
                 : last_stop_ + (stop - last_stop_) * static_cast<double>(steps) / static_cast<double>(count);
    };
    const Stopwatch watch;
    do {
      const std::int64_t done = steps_since_stop_++;
      transport_.take({time_after(done), time_after(done + 1), done == 0, done + 1 == count}, state_);
      ++steps_taken_;
    } while (steps_since_stop_ < count && watch.seconds() < kPieceSeconds);
    terrain_.device().synchronize();
    stepping_seconds_ += watch.seconds();
    if (steps_since_stop_ < count) return;
    last_stop_ = stop;
    steps_since_stop_ = 0;
    record_stop(recorder);
  }

  Value report(Recorder& recorder) override {
    Value report;
    report["steps"] = total_steps_;
    report["step"] = steps_.step / static_cast<double>(steps_.subdivision);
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
    report.merge(output(recorder).record_end());
    return report;
  }

  Value schedule() const override {
    Value figures;
    figures["cell_steps_per_second"] = static_cast<double>(terrain_.cells().extent.size()) *
                                       static_cast<double>(steps_taken_) / stepping_seconds_;
    return figures;
  }

 private:
  Output output(Recorder& recorder) { return {terrain_, state_, transport_.scratch(), recorder}; }

  void record_stop(Recorder& recorder) {
    output(recorder).record_budget(last_stop_);
    if (snapshots_taken_ == model_.snapshots.size() || model_.snapshots[snapshots_taken_] != last_stop_)
      return;
    output(recorder).record_snapshot(last_stop_);
    ++snapshots_taken_;
  }

  const Model& model_;
  Terrain terrain_;
  StepChoice steps_;
  std::int64_t total_steps_;
  bool transverse_;
  Transport transport_;
  State state_;

  double last_stop_ = 0;
  std::size_t snapshots_taken_ = 0;
  std::int64_t steps_since_stop_ = 0;
  std::int64_t steps_taken_ = 0;
  double stepping_seconds_ = 0;
};

}  // namespace

std::unique_ptr<Solver> start_solver(const Model& model, const Device& device) {
  return std::make_unique<AdvectionSolver>(model, device);
}

}  // namespace isobit::advection
