#include "isobit/run/scan/worker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "isobit/compute/tasks.hpp"
#include "isobit/run/finite.hpp"

namespace isobit {

void ScanWorker::attempt(Run& run, const std::function<void()>& action) {
  try {
    action();
    return;
  } catch (const GpuError&) {
    throw;
  } catch (const InputError& error) {
    run.row.failure = error.what();
  } catch (const RunError& error) {
    run.row.failure = error.what();
  }
  run.row.text_names = {"status"};
  run.row.texts = {"failed"};
  run.ended = true;
}

// A point that cannot be read is left without a problem, and each of its runs then finds the fault.
void ScanWorker::read_points(std::span<const std::int64_t> numbers) {
  const std::int64_t replicas = source_.points.replicas();
  if (replicas == 1) return;
  std::map<std::int64_t, Run> earlier = std::exchange(points_, {});
  std::vector<std::pair<std::int64_t, Run*>> unread;
  for (const std::int64_t number : numbers) {
    points_.insert(earlier.extract(number / replicas));
    if (const auto [point, is_new] = points_.try_emplace(number / replicas); is_new)
      unread.emplace_back(point->first * replicas, &point->second);
  }
  for_each_task(device_, std::ssize(unread), [&](std::int64_t index, int /*worker*/) {
    Run& first = *unread[index].second;
    attempt(first, [&] {
      std::unique_ptr<Problem> problem = source_.read(source_.points.case_of(unread[index].first));
      first.plan = problem->plan();
      first.problem = std::move(problem);
    });
  });
}

void ScanWorker::take(std::span<const std::int64_t> numbers) {
  read_points(numbers);
  runs_.resize(numbers.size());
  for_each_task(device_, std::ssize(numbers), [&](std::int64_t index, int /*worker*/) {
    Run& run = runs_[index];
    run.row.run = numbers[index];
    const auto point = points_.find(run.row.run / source_.points.replicas());
    attempt(run, [&] {
      if (point != points_.end() && point->second.problem)
        run.problem = point->second.problem->replica(run.row.run % source_.points.replicas());
      if (run.problem) {
        run.plan = point->second.plan;
      } else {
        run.problem = source_.read(source_.points.case_of(run.row.run));
        run.plan = run.problem->plan();
      }
    });
  });
  // Runs are taken from the back, the earliest first.
  std::ranges::sort(runs_, [](const Run& a, const Run& b) {
    return std::tie(a.plan.batch_key, b.row.run) < std::tie(b.plan.batch_key, a.row.run);
  });
}

// The last runs that can share the GPU, as far as they fit.
std::size_t ScanWorker::batch_size() const {
  const std::string& key = runs_.back().plan.batch_key;
  if (!device_.is_gpu() || key.empty()) return 0;
  double room = source_.batch_bytes;
  std::size_t size = 0;
  for (auto run = runs_.rbegin(); run != runs_.rend() && run->plan.batch_key == key; ++run, ++size) {
    room -= run->plan.device_bytes;
    if (room < 0) break;
  }
  return std::max<std::size_t>(size, 1);
}

void ScanWorker::start() {
  const std::size_t size = batch_size();
  started_ = std::max<std::size_t>(size, 1);
  const std::span<Run> group = std::span(runs_).last(started_);
  if (size > 0) {
    std::vector<const Problem*> problems;
    for (const Run& run : group) problems.push_back(run.problem.get());
    batch_ = problems[0]->start_batch(problems, device_);
    for (std::size_t index = 0; index < size; ++index) group[index].solver = &batch_->solver(index);
  } else if (Run& run = group[0]; !run.ended) {
    attempt(run, [&] {
      run.own_solver = run.problem->start(run.plan.cpu_only_reason.empty() ? device_ : device_.host());
      run.solver = run.own_solver.get();
    });
  }
  for (Run& run : group) {
    if (!run.ended && source_.saved &&
        source_.saved->within(std::to_string(run.row.run)).holds("fingerprint.streams"))
      keep(run, *source_.saved);
  }
}

void ScanWorker::keep(Run& run, const Archive& archive) {
  const Archive own = archive.within(std::to_string(run.row.run));
  run.fingerprint.keep(own.within("fingerprint"));
  Archive state = own.within("solver");
  run.solver->keep(state);
}

void ScanWorker::finish(Run& run) {
  run.solver->conclude(run.fingerprint);
  const Value report = run.solver->report(run.fingerprint);
  require_finite(report);
  Value ending;
  ending["status"] = "done";
  ending["fingerprint"] = run.fingerprint.finish(report);
  ending["warnings"] = fmt::format("{}", fmt::join(run.solver->warnings(), "; "));
  run.row.add(report);
  run.row.add(ending);
  run.ended = true;
}

std::vector<ScanRow> ScanWorker::advance() {
  if (started_ == 0) start();
  const std::span<Run> group = std::span(runs_).last(started_);
  if (batch_) {
    std::vector<Recorder*> recorders;
    for (Run& run : group) recorders.push_back(&run.fingerprint);
    batch_->advance(recorders);
  }
  std::vector<Run*> open;
  for (Run& run : group) {
    if (!run.ended) open.push_back(&run);
  }
  for_each_task(device_, std::ssize(open), [&](std::int64_t index, int /*worker*/) {
    Run& run = *open[index];
    attempt(run, [&] {
      if (!batch_ && !run.solver->finished()) run.solver->advance(run.fingerprint);
      if (run.solver->finished()) finish(run);
    });
  });
  std::vector<ScanRow> rows;
  for (Run& run : group) {
    if (run.ended && !std::exchange(run.reported, true)) rows.push_back(std::move(run.row));
  }
  if (std::ranges::all_of(group, &Run::ended)) {
    batch_.reset();
    for_each_task(device_, std::ssize(group), [&](std::int64_t index, int /*worker*/) {
      group[index].own_solver.reset();
      group[index].problem.reset();
    });
    for (; started_ > 0; --started_) runs_.pop_back();
  }
  return rows;
}

double ScanWorker::progress() const {
  double shares = 0;
  for (const Run& run : std::span(runs_).last(started_)) shares += run.ended ? 0 : run.solver->progress();
  return shares;
}

std::vector<std::int64_t> ScanWorker::save(const Archive& archive) {
  std::vector<std::int64_t> numbers;
  for (Run& run : std::span(runs_).last(started_)) {
    if (run.ended || !run.plan.resumable) continue;
    keep(run, archive);
    numbers.push_back(run.row.run);
  }
  return numbers;
}

}  // namespace isobit
