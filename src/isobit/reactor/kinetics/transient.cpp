#include "isobit/reactor/kinetics/transient.hpp"

#include <fmt/format.h>

#include <cmath>

#include "isobit/io/fingerprint.hpp"
#include "isobit/reactor/drift/fuel_flow.hpp"
#include "isobit/reactor/kinetics/step_control.hpp"
#include "isobit/reactor/study/fields.hpp"
#include "isobit/reactor/study/report.hpp"
#include "isobit/reactor/study/study.hpp"

namespace isobit::reactor {
namespace {

class Transient : public Solver {
 public:
  Transient(const Task& task, const Schedule& schedule, const Device& device)
      : task_(task), schedule_(schedule), device_(device), study_(task, device) {}

  bool finished() const override {
    return stepper_ && history_.back().time >= schedule_.end && !snapshot_is_due();
  }

  void advance(Recorder& recorder) override {
    if (!study_.finished()) return study_.advance(recorder);
    if (!stepper_) return begin();
    if (!snapshot_is_due()) return step();
    record(schedule_.snapshot_time(snapshots_++), recorder);
  }

  double progress() const override {
    return stepper_ ? 0.05 + 0.95 * std::min(1.0, history_.back().time / schedule_.end)
                    : 0.05 * study_.progress();
  }

  Value report(Recorder& recorder) override {
    if (schedule_.snapshot_time(snapshots_ - 1) < schedule_.end) record(schedule_.end, recorder);
    Value summary = study_.report(recorder);
    if (!model().flow) record_families(model(), recorder);
    summary.merge(report_history(history_, schedule_, model(), recorder));
    summary["transient"]["rejected_steps"] = control_->rejected();
    summary["transient"]["iterations"] = stepper_->iterations();
    return summary;
  }

  std::vector<std::string> warnings() const override { return study_.warnings(); }

  // The steady state costs about as much as a few steps, so it is solved again rather than kept.
  void keep(Archive& archive) override {
    archive.keep("history", history_);
    if (history_.empty()) return;
    archive.keep("snapshots", snapshots_);
    if (archive.restoring()) {
      require_end_ahead();
      Fingerprint unread;
      while (!study_.finished()) study_.advance(unread);
      make_stepper();
    }
    control_->keep(archive);
    stepper_->keep(archive);
  }

 private:
  // A search has changed it from the task's.
  const Model& model() const { return study_.findings().shown().mesh->model(); }
  bool snapshot_is_due() const {
    return schedule_.snapshot_time(snapshots_) <= std::min(history_.back().time, schedule_.end);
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
    const Findings& findings = study_.findings();
    stepper_ = std::make_unique<Stepper>(
        device_, Origin{findings.shown(), findings.adjoint, flux_unit(task_, findings)});
    std::vector<double> breaks = model().timeline->breaks();
    if (const auto& flow = model().flow)
      breaks.insert(breaks.end(), flow->breaks.begin(), flow->breaks.end());
    control_ = std::make_unique<StepControl>(schedule_, std::move(breaks));
  }

  void begin() {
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

  void accept(double time, int smooth, const StepSums& sums) {
    Moment moment{.time = time,
                  .watts = stepper_->unit() * sums.power,
                  .reactivity = sums.fission > 0 ? sums.growth / sums.fission : 0,
                  .drift = sums.fission > 0 ? sums.carried / sums.fission : 0,
                  .smooth = smooth};
    if (const auto& heat = model().timeline->heating) {
      moment.mean_kelvin = heat->kelvin + (sums.fuel_volume > 0 ? sums.rises.amount / sums.fuel_volume : 0);
      moment.hottest_kelvin = heat->kelvin + sums.hottest.value;
    }
    history_.push_back(moment);
    stepper_->accept();
    constexpr double kMostGrowth = 1e30;
    if (!(moment.watts <= kMostGrowth * history_[0].watts)) {
      throw RunError(
          fmt::format("the power has grown by more than {} at {:.6g} s; end sooner, or add transient.heating",
                      kMostGrowth, time));
    }
  }

  void record(double time, Recorder& recorder) {
    const Moment& last = history_.back();
    recorder.array({"time", {{"time", Dimension::kGrowing}}, "s", "of each snapshot"},
                   std::span<const double>(&time, 1));
    stepper_->record(polynomial_weights(&last, static_cast<int>(last.smooth), time), recorder);
  }

  const Task& task_;
  const Schedule& schedule_;
  Device device_;
  Study study_;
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

void plan_transient(const Task& task, const Schedule& schedule, Plan& plan) {
  const Model& model = task.model;
  const double cells = plan.description.at("unknowns").number() / model.groups;
  const double families = static_cast<double>(model.decay.size());
  const double row = task.method.nodal ? 0 : static_cast<double>(RowShape{model.groups, 6, 0}.size());
  // The steady flux and its adjoint stay, and each field has its last states.
  const double per_group = 7 + (task.method.nodal ? 5 * 4 : 0);
  const double growth =
      1 + 8 * cells * (row + per_group * model.groups + 7 * families + 9) / plan.device_bytes;
  plan.device_bytes *= growth;
  plan.rank_bytes *= growth;
  // A step costs about a sixth of the steady solves, and on a GPU mostly waits for its launches.
  const double steps = schedule.fixed_step ? schedule.end / schedule.longest_step : 150;
  plan.core_seconds *= 1 + steps / 6;
  plan.gpu_seconds += plan.core_seconds / 60 + 0.003 * model.groups * steps;
  plan.description["families"] = model.decay.size();
  plan.description["end"] = schedule.end;
  if (model.flow && model.timeline->heating) {
    plan.warnings.emplace_back(
        "the flow does not carry heat, so transient.heating is right only while the fuel has hardly moved");
  }
  plan.resumable = true;
  plan.end_keys = {"transient.end"};
  Value& defaults = plan.defaults["transient"];
  defaults["sample"] = schedule.sample;
  defaults["tolerance"] = schedule.tolerance;
  if (!schedule.fixed_step) defaults["longest_step"] = schedule.longest_step;
}

}  // namespace isobit::reactor
