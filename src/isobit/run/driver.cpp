#include "isobit/run/driver.hpp"

#include <fmt/format.h>

#include <cmath>

#include "isobit/run/finite.hpp"
#include "isobit/run/run_folder.hpp"
#include "isobit/run/same_input.hpp"
#include "isobit/run/summary.hpp"

namespace isobit {
namespace {

enum class Pause : std::uint8_t { kNone, kCheckpoint, kWallTime, kSignal };

void advance_to_end(Solver& solver, RunFolder& folder, const Ranks& ranks, const CheckpointPolicy& policy,
                    bool resumable, const RunOptions& options) {
  Stopwatch since_checkpoint;
  while (!solver.finished()) {
    solver.advance(folder.recorder());
    options.on_progress(solver.progress());
    if (solver.finished()) return;
    Pause pause = since_checkpoint.seconds() >= policy.interval ? Pause::kCheckpoint : Pause::kNone;
    if (policy.wall_time && options.started.seconds() >= *policy.wall_time) pause = Pause::kWallTime;
    pause = ranks.largest(options.stop_signal() != 0 ? Pause::kSignal : pause);
    if (pause == Pause::kNone) continue;
    if (resumable) folder.save(solver);
    since_checkpoint = {};
    if (pause == Pause::kCheckpoint) continue;
    // The others must not report their end while the first is still writing.
    const int signal = ranks.largest(options.stop_signal());
    throw Unfinished(
        fmt::format("stopped{} with {:.0f} % done; {}",
                    pause == Pause::kWallTime ? " by checkpoint.wall_time" : "",
                    std::floor(100 * solver.progress()),
                    resumable ? "to go on, repeat the command with --resume -o " + options.folder.string()
                              : "this kind of run keeps no checkpoint"),
        signal);
  }
}

void warn_of_resuming(const RunFolder& folder, const RunOptions& options, Plan& plan) {
  const std::optional<CaseRecord>& earlier = folder.earlier_case();
  if (options.use.resume && !earlier) {
    plan.warnings.push_back(options.folder.string() +
                            " holds no checkpoint, so the run starts from the beginning");
  } else if (earlier && earlier->version() != ISOBIT_VERSION) {
    plan.warnings.push_back("the checkpoint is from isobit " + earlier->version() +
                            "; the changelog says whether this release gives the case other bits");
  }
}

}  // namespace

Value check_case(const Setting& root, const DeviceRequest& request) {
  require_same_case(root, request.ranks);
  read_checkpoint_policy(root);
  const std::unique_ptr<Problem> problem = read_problem(root);
  Plan plan = problem->plan();
  require_same_files(root, request.host());
  if (request.ranks.index() >= plan.most_ranks) return {};
  problem->review(plan);
  const Device device = choose_device(plan, request);
  Value report;
  report["solver"] = root["solver"].text();
  report.merge(plan.description);
  describe_device(device, report);
  report["memory"] = format_bytes(plan.device_bytes + plan.host_bytes);
  report["memory_bytes"] = static_cast<std::int64_t>(plan.device_bytes + plan.host_bytes);
  report["warnings"] = plan.warnings;
  return report;
}

Value run_case(const Setting& given, const RunOptions& options) {
  require_same_case(given, options.device.ranks);
  const CheckpointPolicy policy = read_checkpoint_policy(given);
  RunFolder folder(options.folder, options.use, options.device.host());
  const std::optional<CaseRecord>& earlier = folder.earlier_case();
  const Setting root = earlier ? earlier->resumed(given) : given;
  const std::unique_ptr<Problem> problem = options.read(root);
  Plan plan = problem->plan();
  require_same_files(root, options.device.host());
  if (options.device.ranks.index() >= plan.most_ranks) return {};
  const Device device = choose_device(plan, options.device);
  const Ranks& ranks = device.ranks();
  const Sharing sharing = share_with_writing(plan, device);
  folder.open(given, plan, sharing);
  warn_of_resuming(folder, options, plan);
  for (const std::string& warning : plan.warnings) options.on_warning(warning);

  const double setup_seconds = options.started.seconds();
  const std::unique_ptr<Solver> solver = problem->start(sharing.device);
  folder.restore(*solver);
  advance_to_end(*solver, folder, ranks, policy, plan.resumable, options);
  folder.begin_report(*solver, plan.resumable && policy.at_end);
  solver->conclude(folder.recorder());
  device.synchronize();
  const double solve_seconds = options.started.seconds() - setup_seconds - folder.seconds();

  const Value report = solver->report(folder.recorder());
  require_finite(report);
  const Value schedule = solver->schedule();
  for (const std::string& warning : solver->warnings())
    options.on_warning(plan.warnings.emplace_back(warning));
  // Nothing is published if any rank has failed.
  ranks.wait();
  ResultFolder* results = folder.results();
  if (results == nullptr) return {};

  const std::string fingerprint = results->close(resolved_case(root, plan), report);
  Value summary = summarise(root, plan, schedule, device, report, fingerprint,
                            {setup_seconds, solve_seconds, options.started.seconds()});
  results->publish(summary);
  return summary;
}

}  // namespace isobit
