#include "isobit/surface/modes.hpp"

#include <algorithm>
#include <cmath>

#include "isobit/arithmetic/elementary.hpp"
#include "isobit/compute/tasks.hpp"
#include "isobit/io/stopwatch.hpp"
#include "isobit/surface/observing/ledger.hpp"
#include "isobit/surface/observing/surveys.hpp"
#include "isobit/surface/observing/time_series.hpp"
#include "isobit/surface/planning.hpp"
#include "isobit/surface/reading/engine_choice.hpp"
#include "isobit/surface/solver.hpp"

namespace isobit::surface {
namespace {

constexpr std::array kSharesOfTime{0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0};
constexpr int kFewestRuns = 16;
constexpr int kFarthestOffset = 3;

struct ModeRun {
  /// By time and species.
  std::vector<double> coverages;
  /// By offset: the share of sites that hold the same as the site so many cells away, at the end.
  std::vector<double> alike;
  double seconds = 0;
  Schedule schedule;
};

struct Mean {
  double value = 0;
  double error = 0;
};

std::vector<double> shares_alike(const Model& model, const Portion& portion, const Device& host) {
  const Lattice& lattice = model.lattice;
  const int species = model.species_count();
  Cell span{};
  for (int axis = 0; axis < 3; ++axis) span[axis] = std::min(kFarthestOffset + 1, lattice.size[axis]);
  std::vector<double> shares;
  for (int index = 1; index < span[0] * span[1] * span[2]; ++index) {
    const Cell offset{index % span[0], index / span[0] % span[1], index / span[0] / span[1]};
    std::int64_t alike = 0;
    std::int64_t all = 0;
    for (int site = 0; site < lattice.sites_per_cell(); ++site) {
      const std::vector<std::int64_t> pairs = count_pairs(portion, species, site, {offset, site}, host);
      for (const std::int64_t count : pairs) all += count;
      for (int state = 0; state < species; ++state) alike += pairs[state * (species + 1)];
    }
    shares.push_back(static_cast<double>(alike) / static_cast<double>(all));
  }
  return shares;
}

ModeRun run_once(const SurfaceCase& surface, const Dynamics& dynamics, const Device& device,
                 const Schedule& schedule) {
  const System system{surface.model, surface.program, dynamics};
  FirstState first = first_state(system, surface.start, device);
  Ledger ledger(system, std::move(first.census));
  const std::unique_ptr<Engine> engine = make_engine(system, device, std::move(first.states), 0, schedule);
  std::vector<Tick> stops(kSharesOfTime.size());
  std::ranges::transform(kSharesOfTime, stops.begin(),
                         [&](double share) { return dynamics.tick_at(share * surface.time); });
  const Stopwatch watch;
  const std::vector<Count> tallies = engine->advance(stops);
  ModeRun run{.seconds = watch.seconds(), .schedule = engine->figures().schedule};
  const std::size_t size = tallies.size() / stops.size();
  const auto site_count = static_cast<double>(surface.model.lattice.site_count());
  for (std::size_t stop = 0; stop < stops.size(); ++stop) {
    ledger.book(std::span(tallies).subspan(stop * size, size), 0, stops[stop]);
    for (const std::int64_t sites : sites_by_species(surface.model, ledger.census()))
      run.coverages.push_back(static_cast<double>(sites) / site_count);
  }
  run.alike = shares_alike(surface.model, engine->portion(), device.host());
  return run;
}

std::vector<Mean> means_of(const std::vector<ModeRun>& runs, std::vector<double> ModeRun::* values) {
  const auto count = static_cast<double>(runs.size());
  std::vector<Mean> means((runs[0].*values).size());
  for (std::size_t index = 0; index < means.size(); ++index) {
    auto& [value, error] = means[index];
    for (const ModeRun& run : runs) value += (run.*values)[index];
    value /= count;
    for (const ModeRun& run : runs) error += ((run.*values)[index] - value) * ((run.*values)[index] - value);
    error = std::sqrt(error / count / (count - 1));
  }
  return means;
}

// How many standard errors of a mean of `runs` hold it with the confidence: Student's t, by Fisher's
// expansion.
double errors_for(double confidence, double runs) {
  double z = 0;
  for (int bit = 3; bit > -40; --bit) {
    const double more = z + std::ldexp(1.0, bit);
    if (isobit::erf(more / std::sqrt(2.0)) < confidence) z = more;
  }
  const double freedom = runs - 1;
  return z * (1 + (z * z + 1) / (4 * freedom) + ((5 * z * z + 16) * z * z + 3) / (96 * freedom * freedom));
}

double half_width(const std::vector<ModeRun>& runs, int species, double confidence) {
  const std::vector<Mean> coverages = means_of(runs, &ModeRun::coverages);
  std::vector<Mean> watched = means_of(runs, &ModeRun::alike);
  watched.insert(watched.end(), coverages.end() - species, coverages.end());
  return errors_for(confidence, static_cast<double>(runs.size())) *
         std::ranges::max(watched, {}, &Mean::error).error;
}

std::vector<ModeRun> run_mode(const SurfaceCase& surface, Mode mode, int template_cells, const Device& device,
                              const ModeStudy& study, const std::function<void(double)>& on_progress) {
  const bool side_by_side = runs_side_by_side(surface, device);
  const Device crew = side_by_side ? device : Device::cpu();
  std::vector<ModeRun> runs;
  // The first runs find a schedule for the rest.
  Schedule schedule;
  for (int wanted = std::min(kFewestRuns, study.most_runs); std::ssize(runs) < wanted;) {
    const auto done = static_cast<int>(runs.size());
    runs.resize(std::min(wanted, done + 4 * crew.threads()));
    for_each_task(crew, std::ssize(runs) - done, [&](std::int64_t index, int /*worker*/) {
      const Dynamics dynamics = dynamics_of(surface.model.lattice, surface.program, mode, template_cells,
                                            surface.dynamics.seed + done + index);
      runs[done + index] = run_once(surface, dynamics, side_by_side ? Device::cpu() : device, schedule);
    });
    schedule = runs.back().schedule;
    on_progress(static_cast<double>(runs.size()) / (wanted + 4 * kFewestRuns));
    if (std::ssize(runs) < wanted) continue;
    const double excess = half_width(runs, surface.model.species_count(), study.confidence) / study.tolerance;
    if (excess > 1)
      wanted =
          static_cast<int>(std::min<double>(study.most_runs, wanted * std::min(excess * excess, 4.0) + 8));
  }
  return runs;
}

// The root mean square of `term(offset)`.
double over_offsets(std::size_t offsets, const std::function<double(std::size_t)>& term) {
  double sum = 0;
  for (std::size_t offset = 0; offset < offsets; ++offset) sum += term(offset) * term(offset);
  return offsets == 0 ? 0 : std::sqrt(sum / static_cast<double>(offsets));
}

double median_seconds(std::vector<ModeRun> runs) {
  std::ranges::sort(runs, {}, &ModeRun::seconds);
  return runs[runs.size() / 2].seconds;
}

void describe_runs(const SurfaceCase& surface, const std::vector<ModeRun>& runs,
                   const std::vector<ModeRun>& exact_runs, const ModeStudy& study, Value& entry) {
  const int species = surface.model.species_count();
  entry["runs"] = runs.size();
  const double width = half_width(runs, species, study.confidence);
  entry["half_width"] = width;
  entry["converged"] = width <= study.tolerance;
  const std::vector<Mean> coverages = means_of(runs, &ModeRun::coverages);
  for (std::size_t index = 0; index < coverages.size(); ++index) {
    Value& series = entry["coverage"][surface.model.species[index % species]];
    series["value"].push_back(coverages[index].value);
    series["error"].push_back(coverages[index].error);
  }
  const std::vector<Mean> own = means_of(runs, &ModeRun::alike);
  const std::vector<Mean> exact = means_of(exact_runs, &ModeRun::alike);
  if (&runs != &exact_runs) {
    entry["bias"] = over_offsets(own.size(), [&](std::size_t at) { return own[at].value - exact[at].value; });
    entry["bias_noise"] = over_offsets(
        own.size(), [&](std::size_t at) { return isobit::hypot(own[at].error, exact[at].error); });
  }
  double one_run = 0;
  for (const ModeRun& run : runs)
    one_run += over_offsets(own.size(), [&](std::size_t at) { return run.alike[at] - exact[at].value; });
  entry["one_run"] = one_run / static_cast<double>(runs.size());
  entry["trials_per_second"] = trials_of(surface) / median_seconds(runs);
  entry["speed"] = median_seconds(exact_runs) / median_seconds(runs);
}

}  // namespace

Plan plan_of_study(const SurfaceCase& surface, int threads) {
  constexpr double kUsualRuns = 500;
  Plan plan =
      plan_of_trials(surface, dynamics_of(surface.model.lattice, surface.program, Mode::kAsynchronous, 1, 0));
  plan.core_seconds *= kUsualRuns;
  plan.gpu_seconds = kUsualRuns * (plan.gpu_seconds + 0.002);
  if (runs_side_by_side(surface, Device::cpu())) {
    plan.host_bytes += threads * plan.device_bytes;
    plan.most_threads = plan.independent_threads = threads;
  }
  return plan;
}

Value compare_modes(const SurfaceCase& surface, const Device& device, const ModeStudy& study) {
  std::vector<std::pair<Mode, int>> modes{{Mode::kAsynchronous, 1}, {Mode::kSynchronous, 1}};
  for (const Mode mode : {Mode::kBlock, Mode::kExtendedBlock}) {
    for (const int cells : kTemplates) modes.emplace_back(mode, cells);
  }
  Value report;
  report["tolerance"] = study.tolerance;
  report["confidence"] = study.confidence;
  for (const double share : kSharesOfTime) report["times"].push_back(share * surface.time);
  report["modes"] = Value::table();
  report["not_run"] = Value::table();
  std::vector<ModeRun> exact_runs;
  for (std::size_t index = 0; index < modes.size(); ++index) {
    const auto [mode, cells] = modes[index];
    const std::string name =
        kModeNames[static_cast<int>(mode)] + (cells > 1 ? " " + std::to_string(cells) : "");
    if (const std::string obstacle = mode_obstacle(surface, mode, cells); !obstacle.empty()) {
      report["not_run"][name] = obstacle.substr(0, obstacle.rfind(';'));
      continue;
    }
    const std::vector<ModeRun> runs = run_mode(surface, mode, cells, device, study, [&](double share) {
      study.on_progress((static_cast<double>(index) + share) / static_cast<double>(modes.size()));
    });
    if (index == 0) exact_runs = runs;
    describe_runs(surface, index == 0 ? exact_runs : runs, exact_runs, study, report["modes"][name]);
  }
  return report;
}

}  // namespace isobit::surface
