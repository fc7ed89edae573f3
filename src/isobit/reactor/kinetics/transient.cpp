#include "isobit/reactor/kinetics/transient.hpp"

#include <fmt/format.h>

#include <cmath>

#include "isobit/io/fingerprint.hpp"
#include "isobit/reactor/drift/fuel_flow.hpp"
#include "isobit/reactor/kinetics/framework.hpp"
#include "isobit/reactor/kinetics/step_control.hpp"
#include "isobit/reactor/study/coordinates.hpp"
#include "isobit/reactor/study/fields.hpp"
#include "isobit/reactor/study/report.hpp"
#include "isobit/reactor/study/study.hpp"

namespace isobit::reactor {
namespace {

/// The steady state that a transient leaves. A changed case keeps that of the first.
struct Beginning {
  Beginning(Task first, const Device& device) : task(std::move(first)), study(task, device) {}

  Task task;
  Study study;
};

class Transient : public Solver, public Steering {
 public:
  Transient(const Task& task, const Schedule& schedule, const Device& device)
      : task_(task),
        schedule_(schedule),
        device_(device),
        beginning_(std::make_shared<Beginning>(task, device)) {}

  bool finished() const override {
    return stepper_ && history_.back().time >= schedule_.end && !snapshot_is_due();
  }

  void advance(Recorder& recorder) override {
    if (!study().finished()) return study().advance(recorder);
    if (!stepper_) return begin();
    if (!snapshot_is_due()) return step();
    record(schedule_.snapshot_time(snapshots_++), recorder);
  }

  double progress() const override {
    return stepper_ ? 0.05 + 0.95 * std::min(1.0, history_.back().time / schedule_.end)
                    : 0.05 * study().progress();
  }

  Value report(Recorder& recorder) override {
    if (schedule_.snapshot_time(snapshots_ - 1) < schedule_.end) record(schedule_.end, recorder);
    Value summary = study().report(recorder);
    if (!model().flow) record_families(model(), recorder);
    summary.merge(report_history(history_, schedule_.end, schedule_.sample, model(), recorder));
    summary["transient"]["rejected_steps"] = control_->rejected();
    summary["transient"]["iterations"] = stepper_->iterations();
    return summary;
  }

  std::vector<std::string> warnings() const override { return study().warnings(); }

  // The steady state costs about as much as a few steps, so it is solved again rather than kept.
  void keep(Archive& archive) override {
    archive.keep("history", history_);
    if (history_.empty()) return;
    archive.keep("snapshots", snapshots_);
    if (archive.restoring()) {
      require_end_ahead();
      solve_steady_state();
      make_stepper();
    }
    control_->keep(archive);
    stepper_->keep(archive);
  }

  // Steps take no notice of a pause. What it shows lies within the last one.
  double time() const override {
    return stepper_ ? std::min({history_.back().time, pause_, schedule_.end}) : 0;
  }
  double end() const override { return schedule_.end; }
  void pause_at(double time) override { pause_ = time; }
  bool is_paused() const override {
    return finished() || (stepper_ && time() >= pause_ && !snapshot_is_due());
  }
  Value lasting(Value /*defaults*/) const override { return Value::table(); }
  Value framework() const override { return framework_of(task_); }

  Value inspect(Recorder& recorder) override {
    if (!stepper_) begin();
    Value figures = report_history(history_, time(), schedule_.sample, model(), recorder);
    const Tally tally = stepper_->inspect(weights_at(time()), time(), recorder);
    const Value map = report_power_shape(*mesh_, tally, recorder, figures);
    figures["region_power"] = map;
    return figures;
  }

  void prepare_change(Recorder& recorder) override {
    if (!stepper_) begin();
    while (snapshot_is_due()) advance(recorder);
  }

  bool take_over(Steering& other) override {
    const auto& earlier = dynamic_cast<const Transient&>(other);
    beginning_ = earlier.beginning_;
    Model changed = task_.model;
    // What a search has found holds until its parameter is set.
    if (const auto& search = task_.search; search && earlier.task_.search) {
      sets_parameter_ = earlier.sets_parameter_ || search->given != earlier.task_.search->given;
      if (!sets_parameter_) changed = search->model(study().findings().search.back().x);
    }
    mesh_ = std::make_shared<const Mesh>(std::move(changed), earlier.mesh_->division());
    make_stepper();
    stepper_->take_over(*earlier.stepper_);
    history_ = earlier.history_;
    restart(earlier.time(), *earlier.control_);
    while (snapshot_is_due()) ++snapshots_;
    return true;
  }

  void check(const Replacement& field) override {
    if (time() >= end()) throw InputError("the run has reached its end; give a later transient.end first");
    if (!stepper_) begin();
    stepper_->check(field);
  }

  void replace(const Replacement& field) override {
    restart(time(), *control_);
    const Moment before = history_.back();
    Moment& after = history_.emplace_back(moment_of(before.time, 1, stepper_->replace(field, before.time)));
    after.reactivity = before.reactivity;
    after.drift = before.drift;
  }

 private:
  Study& study() const { return beginning_->study; }
  const Model& model() const { return mesh_->model(); }
  bool snapshot_is_due() const { return schedule_.snapshot_time(snapshots_) <= time(); }
  Weights weights_at(double time) const {
    return polynomial_weights(&history_.back(), static_cast<int>(history_.back().smooth), time);
  }

  // Cuts the last step short, so that the next one starts from the state that was shown.
  void restart(double time, const StepControl& earlier) {
    stepper_->rewind(weights_at(time), time);
    history_.back() = interpolated(history_, time);
    control_->restart(time, earlier);
  }

  void solve_steady_state() {
    Fingerprint unread;
    while (!study().finished()) study().advance(unread);
    // A search has changed its model from the task's.
    mesh_ = study().findings().shown().mesh;
  }

  // The last step may reach past the end, since states within it are interpolated.
  void require_end_ahead() const {
    const double last_start = history_.size() > 1 ? history_.end()[-2].time : 0;
    const double last_snapshot = snapshots_ > 0 ? schedule_.snapshot_time(snapshots_ - 1) : 0;
    if (schedule_.end > last_start && schedule_.end >= last_snapshot) return;
    throw InputError(schedule_.end_location,
                     fmt::format("the run has already reached {:.6g} s; give a later transient.end",
                                 std::max(last_start, last_snapshot)));
  }

  void make_stepper() {
    const Findings& findings = study().findings();
    stepper_ = std::make_unique<Stepper>(
        device_, Origin{findings.shown(), findings.adjoint, flux_unit(beginning_->task, findings), *mesh_});
    std::vector<double> breaks = model().timeline->breaks();
    if (const auto& flow = model().flow)
      breaks.insert(breaks.end(), flow->breaks.begin(), flow->breaks.end());
    control_ = std::make_unique<StepControl>(schedule_, std::move(breaks));
  }

  void begin() {
    solve_steady_state();
    make_stepper();
    accept(0, 1, stepper_->start());
  }

  void step() {
    if (history_.size() > kMostSteps) {
      throw RunError(
          fmt::format("{} steps, the limit, reached only {:.6g} s; raise transient.tolerance or end sooner",
                      kMostSteps, history_.back().time));
    }
    const StepRule rule = control_->rule(history_);
    try {
      attempt(rule);
    } catch (const InputError&) {
      // A formula of the flow need not hold after the end. Such a run cannot be extended anyway.
      if (rule.time <= schedule_.end) throw;
      attempt(control_->rule(history_, schedule_.end));
    }
  }

  void attempt(const StepRule& rule) {
    const std::optional<StepSums> sums = stepper_->solve(rule, schedule_.tolerance);
    if (control_->judge(history_, rule, sums) && sums)
      accept(rule.time, std::min(control_->usable(history_) + 1, kPast), *sums);
  }

  Moment moment_of(double time, int smooth, const StepSums& sums) const {
    Moment moment{.time = time,
                  .watts = stepper_->unit() * sums.power,
                  .reactivity = sums.fission > 0 ? sums.growth / sums.fission : 0,
                  .drift = sums.fission > 0 ? sums.carried / sums.fission : 0,
                  .smooth = smooth};
    if (const auto& heat = model().timeline->heating) {
      moment.mean_kelvin = heat->kelvin + (sums.fuel_volume > 0 ? sums.rises.amount / sums.fuel_volume : 0);
      moment.hottest_kelvin = heat->kelvin + sums.hottest.value;
    }
    return moment;
  }

  void accept(double time, int smooth, const StepSums& sums) {
    const Moment& moment = history_.emplace_back(moment_of(time, smooth, sums));
    stepper_->accept();
    constexpr double kMostGrowth = 1e30;
    if (!(moment.watts <= kMostGrowth * history_[0].watts)) {
      throw RunError(
          fmt::format("the power has grown by more than {} at {:.6g} s; end sooner, or add transient.heating",
                      kMostGrowth, time));
    }
  }

  void record(double time, Recorder& recorder) {
    recorder.array({"time", {{"time", Dimension::kGrowing}}, "s", "of each snapshot"},
                   std::span<const double>(&time, 1));
    stepper_->record(weights_at(time), recorder);
  }

  const Task& task_;
  const Schedule& schedule_;
  Device device_;
  std::shared_ptr<Beginning> beginning_;
  std::shared_ptr<const Mesh> mesh_;
  bool sets_parameter_ = false;
  double pause_ = INFINITY;
  std::unique_ptr<Stepper> stepper_;
  std::unique_ptr<StepControl> control_;
  std::vector<Moment> history_;
  /// How many are recorded.
  std::int64_t snapshots_ = 0;
};

}  // namespace

std::unique_ptr<Solver> start_transient(const Task& task, const Schedule& schedule, const Device& device) {
  return std::make_unique<Transient>(task, schedule, device);
}

}  // namespace isobit::reactor
