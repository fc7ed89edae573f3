#include "isobit/run/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "isobit/io/leaves.hpp"
#include "isobit/io/result_folder.hpp"
#include "isobit/run/case.hpp"
#include "isobit/run/checkpoints.hpp"
#include "isobit/run/finite.hpp"

namespace isobit {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

void require_same_framework(const Value& before, const Value& after) {
  for (const std::string& name : before.keys()) {
    const Value* now = after.find(name);
    if (now == nullptr || leaf_text(*now) != leaf_text(before.at(name)))
      throw InputError("that would change " + name + ", which a simulation keeps; start a new one");
  }
}

}  // namespace

void Outcome::save(const std::filesystem::path& folder, bool overwrite, const Value& stored_case) const {
  ResultFolder results(folder, {.overwrite = overwrite});
  records.replay(results);
  results.begin_report(false);
  Value written = summary;
  written["fingerprint"] = results.close(stored_case, report);
  results.publish(written);
}

Simulation::Simulation(Setting root, const DeviceRequest& request)
    : root_(std::move(root)),
      problem_(read_problem(root_)),
      plan_(problem_->plan()),
      device_(choose_device(plan_, request)) {
  read_checkpoint_policy(root_);
  records_.use_threads(device_.host());
  seconds_.setup = watch_.seconds();
  solver_ = problem_->start(device_);
  seconds_.solve = watch_.seconds() - seconds_.setup;
}

std::vector<std::string> Simulation::take_warnings() {
  const auto first = static_cast<std::ptrdiff_t>(std::exchange(warnings_taken_, plan_.warnings.size()));
  return {plan_.warnings.begin() + first, plan_.warnings.end()};
}

Solver& Simulation::solver() {
  if (has_ended_) throw InputError("the simulation has been finished, or has failed; start a new one");
  return *solver_;
}

Steering& Simulation::steering() {
  auto* steering = dynamic_cast<Steering*>(&solver());
  if (steering == nullptr) {
    throw InputError(
        "this case does not move through time as one run, so it can only be advanced by pieces and finished");
  }
  return *steering;
}

void Simulation::advance() {
  if (auto* steered = dynamic_cast<Steering*>(&solver())) steered->pause_at(kNever);
  advance_piece();
}

void Simulation::advance_piece() {
  Solver& running = solver();
  if (running.finished()) return;
  const Stopwatch watch;
  // A solver that throws is left in mid-step.
  has_ended_ = true;
  running.advance(records_);
  has_ended_ = false;
  seconds_.solve += watch.seconds();
}

Outcome Simulation::finish(const Progress& on_progress) {
  advance();
  while (!solver().finished()) {
    advance();
    on_progress(progress());
  }
  has_ended_ = true;
  const Stopwatch watch;
  solver_->conclude(records_);
  device_.synchronize();
  const double concluding = watch.seconds();
  const Value report = solver_->report(records_);
  require_finite(report);
  std::ranges::copy(solver_->warnings(), std::back_inserter(plan_.warnings));
  const std::string fingerprint = records_.finish(report);
  seconds_.total = seconds_.setup + seconds_.solve + watch.seconds();
  seconds_.solve += concluding;
  Value summary = summarise(root_, plan_, solver_->schedule(), device_, report, fingerprint, seconds_);
  if (!changes_.items().empty()) summary["changes"] = changes_;
  solver_.reset();
  return {std::move(records_), resolved_case(root_, plan_), report, std::move(summary)};
}

double Simulation::time() { return steering().time(); }

void Simulation::advance_to(double time, const Progress& on_progress) {
  Steering& steered = steering();
  if (!(time >= steered.time()))
    throw InputError(fmt::format("cannot go to the time {}; the simulation is at {}", time, steered.time()));
  steered.pause_at(time);
  while (!steered.is_paused()) {
    advance_piece();
    on_progress(progress());
  }
}

Outcome Simulation::inspect() {
  Outcome present{.resolved_case = resolved_case(root_, plan_)};
  present.report["time"] = time();
  present.report.merge(steering().inspect(present.records));
  records_.replay_tables(present.records);
  present.summary["solver"] = root_["solver"].text();
  present.summary.merge(present.report);
  return present;
}

void Simulation::change(const std::vector<Override>& settings) {
  Steering& steered = steering();
  Value tree = root_.value();
  tree.merge(steered.lasting(plan_.defaults));
  apply_overrides(tree, settings);
  Setting root = root_.with_tree(std::move(tree));
  std::unique_ptr<Problem> problem = read_problem(root);
  Plan plan = problem->plan();
  choose_device(plan, {device_.is_gpu() ? DeviceRequest::Kind::kGpu : DeviceRequest::Kind::kCpu});
  std::vector<std::byte> saved;
  std::unique_ptr<Solver> next = problem->start(device_);
  auto* next_steered = dynamic_cast<Steering*>(next.get());
  if (next_steered == nullptr)
    throw InputError("that would make another kind of run; start a new simulation");
  require_same_framework(steered.framework(), next_steered->framework());

  const double present = steered.time();
  if (next_steered->end() <= present)
    throw InputError(
        fmt::format("the case's end must be after {}, which the simulation has reached", present));
  steered.prepare_change(records_);
  if (!next_steered->take_over(steered)) {
    Archive saving = Archive::into(saved);
    solver_->keep(saving);
    Archive restoring(saved);
    next->keep(restoring);
  }
  next_steered->pause_at(present);
  for (const Override& setting : settings) note_change(setting.key + " = " + leaf_text(setting.value));
  for (const std::string& warning : plan.warnings) {
    if (std::ranges::count(plan_.warnings, warning) == 0) plan_.warnings.push_back(warning);
  }
  plan_.defaults = plan.defaults;
  solver_ = std::move(next);
  saved_ = std::move(saved);
  problem_ = std::move(problem);
  root_ = std::move(root);
}

void Simulation::replace(const Replacement& field) {
  steering().check(field);
  steering().prepare_change(records_);
  steering().replace(field);
  note_change(field.name);
}

void Simulation::note_change(const std::string& what) {
  Value& change = changes_.push_back({});
  change["time"] = time();
  change["what"] = what;
}

}  // namespace isobit
