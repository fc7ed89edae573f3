#include "isobit/reactor/kinetics/history.hpp"

#include <algorithm>

namespace isobit::reactor {
namespace {

constexpr double kPcm = 1e5;

// The first moment at or after a time, which must not be past the last. Of several at that time, the last.
const Moment& moment_covering(const std::vector<Moment>& history, double time) {
  const auto [first, beyond] = std::ranges::equal_range(history, time, {}, &Moment::time);
  return first == beyond ? *first : beyond[-1];
}

// The largest power is at the end of a step, or at the vertex of a step's parabola.
Moment peak_of(const std::vector<Moment>& history, double end) {
  Moment peak = history.front();
  const auto consider = [&](double time) {
    const Moment moment = interpolated(history, std::min(time, end));
    if (moment.watts > peak.watts) peak = moment;
  };
  for (std::size_t index = 1; index < history.size(); ++index) {
    const Moment* last = &history[index];
    consider(last->time);
    if (last->time <= end && last->watts > peak.watts) peak = *last;
    if (last->smooth < kPast) continue;
    const auto slope = [&](int age) {
      return (last[-age].watts - last[-age - 1].watts) / (last[-age].time - last[-age - 1].time);
    };
    const double bend = (slope(0) - slope(1)) / (last->time - last[-2].time);
    if (bend >= 0) continue;
    const double vertex = 0.5 * (last->time + last[-1].time - slope(0) / bend);
    if (vertex > last[-1].time && vertex < last->time) consider(vertex);
  }
  return peak;
}

void record_table(const std::string& name, const std::vector<Moment>& moments, const Model& model,
                  Recorder& recorder) {
  std::array<std::vector<double>, 7> values;
  for (const Moment& moment : moments) {
    const std::array row{moment.time,          moment.watts / moments[0].watts,
                         moment.watts,         kPcm * moment.reactivity,
                         kPcm * moment.drift,  moment.mean_kelvin,
                         moment.hottest_kelvin};
    for (std::size_t column = 0; column < row.size(); ++column) values[column].push_back(row[column]);
  }
  std::vector<Column> columns{{"time_s", values[0]},
                              {"relative_power", values[1]},
                              {"power_w", values[2]},
                              {"reactivity_pcm", values[3]}};
  if (model.flow) columns.push_back({"drift_reactivity_pcm", values[4]});
  if (model.timeline->heating)
    columns.insert(columns.end(), {{"mean_temperature_k", values[5]}, {"hottest_temperature_k", values[6]}});
  recorder.table(name, columns);
}

}  // namespace

Weights polynomial_weights(const Moment* newest, int count, double time) {
  Weights weights{};
  for (int age = 0; age < count; ++age) {
    weights[age] = 1;
    for (int other = 0; other < count; ++other) {
      if (other != age)
        weights[age] *= (time - newest[-other].time) / (newest[-age].time - newest[-other].time);
    }
  }
  return weights;
}

Moment interpolated(const std::vector<Moment>& history, double time) {
  const Moment* newest = &moment_covering(history, time);
  const int count = static_cast<int>(newest->smooth);
  const Weights weights = polynomial_weights(newest, count, time);
  Moment moment = *newest;
  moment.time = time;
  for (const auto member :
       {&Moment::watts, &Moment::reactivity, &Moment::drift, &Moment::mean_kelvin, &Moment::hottest_kelvin}) {
    for (int age = 1; age < count; ++age)
      moment.*member += weights[age] * (newest[-age].*member - newest->*member);
  }
  return moment;
}

Value report_history(const std::vector<Moment>& history, double end, double sample, const Model& model,
                     Recorder& recorder) {
  const Moment last = interpolated(history, end);
  std::vector<Moment> samples;
  for (std::int64_t count = 0; multiple(count, sample) < end; ++count)
    samples.push_back(interpolated(history, multiple(count, sample)));
  samples.push_back(last);
  record_table("history", samples, model, recorder);
  std::vector<Moment> steps(history.data(), &moment_covering(history, end));
  steps.push_back(last);
  record_table("steps", steps, model, recorder);

  const Moment peak = peak_of(history, end);
  Value summary;
  summary["peak_power"]["relative"] = peak.watts / history[0].watts;
  summary["peak_power"]["watts"] = peak.watts;
  summary["peak_power"]["time"] = peak.time;
  Value& at_end = summary["transient"];
  at_end["time"] = end;
  at_end["relative_power"] = last.watts / history[0].watts;
  at_end["power_watts"] = last.watts;
  at_end["reactivity_pcm"] = kPcm * last.reactivity;
  if (model.timeline->heating) {
    at_end["mean_temperature"] = last.mean_kelvin;
    at_end["hottest_temperature"] = last.hottest_kelvin;
  }
  at_end["steps"] = steps.size() - 1;
  return summary;
}

}  // namespace isobit::reactor
