#include "isobit/reactor/drift/loop.hpp"

#include <algorithm>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/io/archive.hpp"

namespace isobit::reactor::drift {

double Loop::passed_at(double time, double throughput) const {
  return passed_.back() + (time - times_.back()) * (throughput + last_throughput_) / 2;
}

Inlet Loop::inlet(int family, double time, double throughput) const {
  const double decay = decay_[family];
  if (throughput == 0) return {};
  if (times_.empty()) return {0, isobit::exp(-decay * volume_ / throughput)};
  const double passed = passed_at(time, throughput);
  // The fuel that returns now left when this much had passed, between two records or since the last.
  const double mark = passed - volume_;
  const std::size_t before = std::upper_bound(passed_.begin() + 1, passed_.end(), mark) - passed_.begin() - 1;
  const bool recent = before + 1 == passed_.size();
  const double span = (recent ? passed : passed_[before + 1]) - passed_[before];
  const double share = span > 0 ? (mark - passed_[before]) / span : 1;
  const double left = times_[before] + share * ((recent ? time : times_[before + 1]) - times_[before]);
  const double surviving = isobit::exp(-decay * (time - left));
  const double* outlets = &outlets_[before * decay_.size() + family];
  if (recent) return {surviving * (1 - share) * outlets[0], surviving * share};
  return {surviving * ((1 - share) * outlets[0] + share * outlets[decay_.size()]), 0};
}

void Loop::append(double time, double passed, std::span<const double> outlets) {
  times_.push_back(time);
  passed_.push_back(passed);
  outlets_.insert(outlets_.end(), outlets.begin(), outlets.end());
}

void Loop::accept(double time, double throughput, std::span<const double> outlets) {
  if (!times_.empty()) {
    append(time, passed_at(time, throughput), outlets);
  } else if (throughput > 0) {
    append(time - volume_ / throughput, -volume_, outlets);
    append(time, 0, outlets);
  } else {
    const std::vector<double> nothing(outlets.size());
    append(time, -volume_, nothing);
    append(time, 0, nothing);
    append(time, 0, outlets);
  }
  last_throughput_ = throughput;
  // What has come back in this step stays, for `rewind`.
  const auto spent = std::upper_bound(passed_.begin() + 1, passed_.end() - 1, passed_.end()[-2] - volume_) -
                     passed_.begin() - 1;
  times_.erase(times_.begin(), times_.begin() + spent);
  passed_.erase(passed_.begin(), passed_.begin() + spent);
  outlets_.erase(outlets_.begin(), outlets_.begin() + spent * std::ssize(decay_));
}

void Loop::rewind(double time, double throughput) {
  last_throughput_ = throughput;
  if (time >= times_.back()) return;
  const double undone = (times_.back() - time) / (times_.back() - times_.end()[-2]);
  times_.back() = time;
  passed_.back() =
      std::max(passed_.end()[-2], passed_.back() - undone * (passed_.back() - passed_.end()[-2]));
  for (std::size_t index = outlets_.size() - decay_.size(); index < outlets_.size(); ++index)
    outlets_[index] += undone * (outlets_[index - decay_.size()] - outlets_[index]);
}

void Loop::keep(Archive& archive) {
  archive.keep("times", times_);
  archive.keep("passed", passed_);
  archive.keep("outlets", outlets_);
  archive.keep("throughput", last_throughput_);
}

}  // namespace isobit::reactor::drift
