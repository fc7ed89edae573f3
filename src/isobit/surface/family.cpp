#include "isobit/surface/family.hpp"

#include <algorithm>

#include "isobit/compute/tasks.hpp"
#include "isobit/io/fingerprint.hpp"
#include "isobit/surface/twins.hpp"

namespace isobit::surface {

Family::Family(const SurfaceCase& surface, const Device& host)
    : surface_(surface), twins_(twin_count(surface)) {
  for_each_task(host, std::ssize(twins_), [&](std::int64_t index, int /*worker*/) {
    twins_[index] = make_twin(surface, static_cast<int>(index));
  });
  runs_.reserve(size());
}

void Family::add(Trajectory& trajectory, const Device& host) {
  runs_.emplace_back(member(static_cast<int>(runs_.size())), trajectory, host);
}

void Family::observe(int index, Recorder& recorder) {
  if (index == 0) return runs_[0].observe(recorder);
  Fingerprint unread;
  runs_[index].observe(unread);
}

bool Family::finished() const { return std::ranges::all_of(runs_, &Run::finished); }

double Family::progress() const {
  double sum = 0;
  for (const Run& run : runs_) sum += run.progress();
  return sum / size();
}

void Family::keep(Archive& archive) {
  for (int index = 0; index < size(); ++index)
    runs_[index].keep(index == 0 ? archive : archive.within("twin" + std::to_string(index)));
}

Value Family::report(Recorder& recorder) {
  std::vector<Averages> means;
  means.reserve(runs_.size());
  for (Run& run : runs_) {
    const std::string caution = run.caution(means.emplace_back(run.averages()));
    if (caution.empty() || !warnings_.empty()) continue;
    warnings_.push_back((means.size() == 1 ? "" : "in a run with changed rates, ") + caution);
  }
  Value summary = runs_[0].report(means[0], recorder);
  if (surface_.until) summary["converged"] = warnings_.empty();
  report_twins(surface_, means[0], std::span(means).subspan(1), summary, warnings_);
  return summary;
}

}  // namespace isobit::surface
