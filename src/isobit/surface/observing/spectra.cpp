#include "isobit/surface/observing/spectra.hpp"

#include <algorithm>
#include <numeric>

#include "isobit/surface/observing/averages.hpp"

namespace isobit::surface {
namespace {

// A gas's molecules by bin, smoothed over time by a Gaussian kernel of the fourth order. A plain Gaussian
// would drag a desorption peak towards its long side.
class Spectrum {
 public:
  Spectrum(const std::vector<double>& times, double duration, std::vector<double> counts,
           std::vector<double> variances)
      : times_(times),
        duration_(duration),
        counts_(std::move(counts)),
        variances_(std::move(variances)),
        width_(duration / 32) {
    for (int pass = 0; pass < 4; ++pass) fit_width();
  }

  /// Molecules per unit time.
  double rate(double time) const {
    return sum(counts_, time, [](double u, double bell) { return (3 - u * u) / 2 * bell; }) / width_;
  }

  /// The time of the highest peak; none if the run does not show both its sides.
  std::optional<Estimate> peak(bool halted) const {
    const double highest = times_[highest_bin(rates())];
    if (!(rate(highest) > 0) || highest < 3 * width_ || (!halted && highest > duration_ - 3 * width_))
      return std::nullopt;
    double time = highest;
    for (int halving = 1; halving < 20; ++halving)
      time += std::ldexp(slope(time) > 0 ? width_ : -width_, -halving);
    // Over a shorter base, the noise that made this the highest point would also make it look sharp.
    const double curvature = (slope(time - width_) - slope(time + width_)) / (2 * width_);
    if (!(curvature > 0)) return std::nullopt;
    const double variance = sum(variances_, time, [](double u, double bell) {
      return slope_kernel(u, bell) * slope_kernel(u, bell);
    });
    return Estimate{time, std::sqrt(variance) / curvature};
  }

  std::vector<double> rates() const {
    std::vector<double> all(times_.size());
    std::ranges::transform(times_, all.begin(), [&](double time) { return rate(time); });
    return all;
  }

 private:
  static double slope_kernel(double u, double bell) { return u * (5 - u * u) / 2 * bell; }
  static std::size_t highest_bin(const std::vector<double>& rates) {
    return std::ranges::max_element(rates) - rates.begin();
  }

  double slope(double time) const { return sum(counts_, time, slope_kernel); }

  double sum(const std::vector<double>& values, double time, double (*kernel)(double, double)) const {
    constexpr double kBellHeight = 0.3989422804014327;
    double total = 0;
    for (std::size_t bin = 0; bin < times_.size(); ++bin) {
      const double u = (times_[bin] - time) / width_;
      if (values[bin] != 0 && std::fabs(u) < 6)
        total += values[bin] * kernel(u, kBellHeight * isobit::exp(-u * u / 2));
    }
    return total;
  }

  // From the peak's width at half height and its molecules, so that the bias stays near a third of the noise.
  void fit_width() {
    const std::vector<double> smooth = rates();
    const std::size_t top = highest_bin(smooth);
    std::size_t first = top;
    std::size_t last = top;
    while (first > 0 && smooth[first] > smooth[top] / 2) --first;
    while (last + 1 < smooth.size() && smooth[last] > smooth[top] / 2) ++last;
    const double breadth = times_[last] - times_[first];
    const double molecules = std::max(smooth[top] * breadth, 1.0);
    width_ = std::max(0.37 * breadth * isobit::pow(molecules, -1.0 / 9),
                      duration_ / static_cast<double>(times_.size()));
  }

  const std::vector<double>& times_;
  double duration_;
  std::vector<double> counts_;
  std::vector<double> variances_;
  double width_;
};

Value describe_peak(const Model& model, double ramp_time, const Spectrum& spectrum, bool halted) {
  const std::optional<Estimate> time = spectrum.peak(halted);
  Value table;
  Value& temperature = table["peak_temperature"];
  temperature["value"] = time ? Value(model.conditions.temperature_at(ramp_time + time->value)) : Value{};
  temperature["error"] = time ? Value(std::fabs(model.conditions.ramp) * time->error) : Value{};
  table["peak_rate"] =
      time ? Value(spectrum.rate(time->value) / static_cast<double>(model.lattice.site_count())) : Value{};
  return table;
}

}  // namespace

void report_spectra(const Model& model, double ramp_time, std::span<const Mark> edges, bool halted,
                    Recorder& recorder, Value& summary) {
  const double duration = edges.back().time - edges[0].time;
  if (model.gases.empty() || duration == 0) return;
  const auto sites = static_cast<double>(model.lattice.site_count());
  const std::size_t bins = edges.size() - 1;
  std::vector<double> times(bins);
  std::vector<double> temperatures(bins);
  for (std::size_t bin = 0; bin < bins; ++bin) {
    times[bin] = (edges[bin].time + edges[bin + 1].time) / 2 - edges[0].time;
    temperatures[bin] = model.conditions.temperature_at(ramp_time + times[bin]);
  }
  recorder.coordinate("spectrum_temperature", temperatures, "K");
  const std::vector<Dimension> dimensions{{"gas", std::ssize(model.gases)},
                                          {"spectrum_temperature", std::ssize(times)}};
  std::vector<std::vector<double>> series;
  for (int gas = 0; gas < std::ssize(model.gases); ++gas) {
    std::vector<double> weights = gas_weights(model, gas);
    std::vector<double> counts = weighted_events(edges, weights);
    for (double& weight : weights) weight *= weight;
    const Spectrum spectrum(times, duration, counts, weighted_events(edges, weights));
    Value& table = summary["desorption"][model.gases[gas]] =
        describe_peak(model, ramp_time, spectrum, halted);
    table["amount"] = std::accumulate(counts.begin(), counts.end(), 0.0) / sites;

    std::vector<double> smooth = spectrum.rates();
    for (std::size_t bin = 0; bin < bins; ++bin) {
      counts[bin] /= sites * (edges[bin + 1].time - edges[bin].time);
      smooth[bin] /= sites;
    }
    recorder.array({"spectrum", dimensions, "", "net production per site and time"}, counts);
    recorder.array({"smooth_spectrum", dimensions, "", "the same, smoothed to find the peak"}, smooth);
    series.push_back(std::move(counts));
    series.push_back(std::move(smooth));
  }
  std::vector<Column> columns{{"temperature", temperatures}};
  for (std::size_t index = 0; index < series.size(); ++index)
    columns.push_back({model.gases[index / 2] + (index % 2 == 0 ? "" : " (smooth)"), series[index]});
  recorder.table("spectrum", columns);
}

}  // namespace isobit::surface
