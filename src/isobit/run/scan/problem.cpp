#include "isobit/run/scan/problem.hpp"

#include <algorithm>
#include <cmath>

#include "isobit/run/scan/solver.hpp"

namespace isobit {
namespace {

class ScanProblem : public Problem {
 public:
  ScanProblem(const Setting& root, ProblemReader read) : points_(root), read_(std::move(read)) {
    const std::vector<std::int64_t> sample = points_.sample();
    for (const std::int64_t run : sample) {
      const Plan plan = plan_of(run);
      if (run == 0)
        typical_ = {.description = plan.description, .most_threads = 1, .batch_runs = plan.batch_runs};
      include(plan, 1 / static_cast<double>(sample.size()));
    }
  }

  Plan plan() const override {
    // A row's numbers and words, in the table and in the sheets made of it.
    constexpr double kRowBytes = 2000;
    const auto runs = static_cast<double>(points_.runs());
    Plan plan = typical_;
    plan.description = {};
    plan.description["runs"] = points_.runs();
    for (const ScanAxis& axis : points_.axes()) plan.description["scanned"][axis.name] = axis.values.size();
    plan.description["replicas"] = points_.replicas();
    plan.description["first_run"] = typical_.description;
    plan.rank_bytes = plan.device_bytes;
    plan.host_bytes += kRowBytes * runs;
    plan.core_seconds *= runs;
    plan.most_threads = static_cast<int>(
        std::min(runs * typical_.most_threads, static_cast<double>(std::numeric_limits<int>::max())));
    plan.independent_threads = static_cast<int>(points_.runs());
    plan.gpu_seconds = typical_.batch_runs > 0
                           ? std::ceil(runs / typical_.batch_runs) * typical_.batch_seconds
                           : runs * typical_.gpu_seconds;
    plan.most_ranks = static_cast<int>(points_.runs());
    plan.resumable = true;
    return plan;
  }

  void review(Plan& plan) const override {
    const std::unique_ptr<Problem> first = read_(points_.case_of(0));
    Plan reviewed{.description = typical_.description};
    first->review(reviewed);
    plan.description["first_run"] = reviewed.description;
    std::ranges::copy(reviewed.warnings, std::back_inserter(plan.warnings));
  }

  std::unique_ptr<Solver> start(const Device& device) const override {
    return make_scan_solver(points_, read_, typical_, device);
  }

 private:
  Plan plan_of(std::int64_t run) const {
    try {
      return read_(points_.case_of(run))->plan();
    } catch (const InputError& error) {
      throw InputError(std::string(error.what()) + " (in the scan's run with " + points_.label(run) + ")");
    }
  }

  void include(const Plan& plan, double weight) {
    if (plan.device_bytes + plan.host_bytes >= typical_.device_bytes + typical_.host_bytes) {
      typical_.size_location = plan.size_location;
      typical_.size_advice = plan.size_advice;
    }
    typical_.device_bytes = std::max(typical_.device_bytes, plan.device_bytes);
    typical_.host_bytes = std::max(typical_.host_bytes, plan.host_bytes);
    typical_.core_seconds += weight * plan.core_seconds;
    typical_.gpu_seconds += weight * plan.gpu_seconds;
    typical_.most_threads = std::max(typical_.most_threads, plan.most_threads);
    // A batch lasts as long as its slowest run.
    typical_.batch_seconds = std::max(typical_.batch_seconds, plan.batch_seconds);
    typical_.batch_runs = plan.batch_key.empty() ? 0 : std::min(typical_.batch_runs, plan.batch_runs);
    if (!plan.cpu_only_reason.empty()) typical_.cpu_only_reason = plan.cpu_only_reason;
    for (const std::string& warning : plan.warnings) {
      if (std::ranges::count(typical_.warnings, warning) == 0) typical_.warnings.push_back(warning);
    }
  }

  ScanPoints points_;
  ProblemReader read_;
  Plan typical_;
};

}  // namespace

std::unique_ptr<Problem> read_scan(const Setting& root, ProblemReader read) {
  return std::make_unique<ScanProblem>(root, std::move(read));
}

}  // namespace isobit
