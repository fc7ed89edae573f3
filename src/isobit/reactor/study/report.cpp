#include "isobit/reactor/study/report.hpp"

#include <algorithm>
#include <cmath>

#include "isobit/reactor/drift/delayed.hpp"
#include "isobit/reactor/kinetics/parameters.hpp"
#include "isobit/reactor/study/fields.hpp"
#include "isobit/reactor/study/pictures.hpp"
#include "isobit/reactor/study/sizing.hpp"

namespace isobit::reactor {
namespace {

constexpr double kPcm = 1e5;

Value like_a_map(const Geometry& geometry, const std::vector<double>& values) {
  Value rows = Value::array();
  for (int row = geometry.count(1) - 1; row >= 0; --row) {
    const auto first = values.begin() + row * geometry.count(0);
    rows.push_back(std::vector<double>(first, first + geometry.count(0)));
  }
  return rows;
}

Value balance(const Findings& findings, double unit) {
  const Tally& tally = findings.tally;
  const Flux& flux = findings.shown();
  const double gains = flux.lambda * tally.production - flux.flow.carried_out + tally.source;
  Value table;
  table["fission"] = unit * flux.lambda * tally.production;
  if (flux.mesh->model().flow) table["carried_out"] = unit * flux.flow.carried_out;
  table["source"] = unit * tally.source;
  table["absorption"] = unit * tally.absorption;
  table["leakage"] = unit * tally.leakage;
  table["residual"] = (gains - tally.absorption - tally.leakage) / gains;
  return table;
}

Value error_estimate(const Task& task, const Findings& findings) {
  Value table;
  if (!findings.error) return table;
  if (!task.source) table["k_eff_pcm"] = kPcm * findings.error->k_eff;
  if (!task.source && task.model.flow) table["drift_reactivity_pcm"] = kPcm * findings.error->drift;
  table[task.source ? "region_flux_percent" : "region_power_percent"] = 100 * findings.error->map;
  return table;
}

void record_regions(const Model& model, const Tally& tally, double unit, Recorder& recorder) {
  std::array<std::vector<std::int32_t>, 3> indices;
  std::array<std::vector<double>, 4> values;
  const Geometry& geometry = model.geometry;
  for (int region = 0; region < std::ssize(tally.regions); ++region) {
    const Totals& totals = tally.regions[region];
    if (totals.volume == 0) continue;
    indices[0].push_back(region % geometry.count(0) + 1);
    indices[1].push_back(region / geometry.count(0) % geometry.count(1) + 1);
    indices[2].push_back(region / geometry.map_size() + 1);
    values[0].push_back(totals.volume);
    values[1].push_back(unit * totals.flux / totals.volume);
    values[2].push_back(unit * totals.heat);
    values[3].push_back(tally.core.heat > 0 ? totals.power_density() / tally.core.power_density() : 0);
  }
  recorder.table("regions", {{"i", indices[0]},
                             {"j", indices[1]},
                             {"k", indices[2]},
                             {"volume_cm3", values[0]},
                             {"mean_flux", values[1]},
                             {"power_w", values[2]},
                             {"relative_power", values[3]}});
}

// Returns the axial peaking factor.
double record_axial_profile(const Mesh& mesh, const Tally& tally, Recorder& recorder) {
  const std::span<const double> edges = mesh.layers().edges;
  std::vector<double> powers;
  powers.reserve(tally.layers.size());
  for (const Totals& layer : tally.layers)
    powers.push_back(layer.power_density() / tally.core.power_density());
  recorder.table("axial_power", {{"bottom_cm", edges.first(powers.size())},
                                 {"top_cm", edges.last(powers.size())},
                                 {"relative_power", powers}});
  return std::ranges::max(powers);
}

Value report_search(const Search& search, const Findings& findings, Recorder& recorder) {
  std::vector<double> values;
  std::vector<double> k_effs;
  for (const RootFinder::Point& point : findings.search) {
    values.push_back(point.x);
    k_effs.push_back(point.value + search.k_eff);
  }
  recorder.table("search", {{"value", values}, {"k_eff", k_effs}});
  Value table;
  table["parameter"] = search.parameter;
  table["value"] = values.back();
  table["solves"] = values.size();
  return table;
}

void report_worths(const Findings& findings, Recorder& recorder, Value& summary) {
  const std::vector<Bank>& banks = findings.mode.mesh->model().banks;
  std::vector<std::string> names;
  std::array<std::vector<double>, 3> columns;
  double withdrawn = 0;
  for (const WorthPoint& point : findings.worths) {
    if (point.insertion == 0) withdrawn = point.k_eff;
    const double worth = kPcm * (1 / point.k_eff - 1 / withdrawn);
    names.push_back(point.bank == kNone ? kAllBanks : banks[point.bank].name);
    columns[0].push_back(point.insertion);
    columns[1].push_back(point.k_eff);
    columns[2].push_back(worth);
    summary["rod_worth_pcm"][names.back()] = worth;
  }
  recorder.table(
      "rod_worths",
      {{"bank", names}, {"insertion", columns[0]}, {"k_eff", columns[1]}, {"worth_pcm", columns[2]}});
}

void report_flow(const Findings& findings, Value& summary) {
  summary["k_eff_at_rest"] = 1 / findings.rest.lambda;
  summary["reactivity_at_rest_pcm"] = kPcm * (1 - findings.rest.lambda);
  summary["drift_reactivity_pcm"] = kPcm * (findings.rest.lambda - findings.mode.lambda);
  summary["beta_eff_flow"] = effective_delayed_fraction(findings.mode, findings.adjoint);
  const FlowFigures& figures = findings.shown().flow;
  Value& flow = summary["flow"];
  flow["correction"] = figures.correction;
  flow["volume"] = figures.volume;
  flow["throughput"] = figures.throughput;
  flow["core_time"] = figures.throughput > 0 ? Value(figures.volume / figures.throughput) : Value();
  flow["iterations"] = figures.iterations;
}

}  // namespace

double flux_unit(const Task& task, const Findings& findings) {
  if (task.source) return 1 / findings.driven.source_scale;
  const Totals& core = findings.tally.core;
  return (task.watts > 0 ? task.watts : core.fuel_volume) / core.heat;
}

Value report_power_shape(const Mesh& mesh, const Tally& tally, Recorder& recorder, Value& summary) {
  const Geometry& geometry = mesh.model().geometry;
  const std::vector<double> powers = tally.relative_power();
  record_map(mesh, powers, recorder);
  summary["peaking"] = std::ranges::max(powers);
  if (tally.core.heat > 0 && geometry.vertical_axis() != kNone)
    summary["axial_peaking"] = record_axial_profile(mesh, tally, recorder);
  return like_a_map(geometry, powers);
}

Value report(const Task& task, const Findings& findings, Recorder& recorder) {
  const Flux& flux = findings.shown();
  const Mesh& mesh = *flux.mesh;
  const Tally& tally = findings.tally;
  const double unit = flux_unit(task, findings);
  const bool has_power = tally.core.heat > 0;

  Value summary = describe(mesh.model(), mesh.division(), task.method);
  summary["k_eff"] = findings.mode.mesh ? Value(1 / findings.mode.lambda) : Value();
  if (findings.mode.mesh) summary["reactivity_pcm"] = kPcm * (1 - findings.mode.lambda);
  if (task.adjoint) summary["k_adjoint"] = 1 / findings.adjoint.lambda;
  if (task.needs_adjoint()) report_kinetics_parameters(findings.at_rest(), findings.adjoint, summary);
  if (task.model.flow) report_flow(findings, summary);
  if (task.search) summary["search"] = report_search(*task.search, findings, recorder);
  if (!findings.worths.empty()) report_worths(findings, recorder, summary);
  summary["error_estimate"] = error_estimate(task, findings);
  summary["iterations"] = flux.iterations;
  summary["solves"] = findings.solves;
  summary["all_iterations"] = findings.iterations;
  summary["power_watts"] = unit * tally.core.heat;
  summary["balance"] = balance(findings, unit);

  const double densest = record_fields(flux, unit, recorder);
  if (task.adjoint) record_adjoint(findings.adjoint, recorder);
  if (task.model.flow) record_precursors(flux, unit, recorder);
  record_regions(mesh.model(), tally, unit, recorder);
  const Value map = report_power_shape(mesh, tally, recorder, summary);
  if (has_power) summary["cell_peaking"] = densest / (unit * tally.core.power_density());
  summary["region_power"] = map;
  return summary;
}

}  // namespace isobit::reactor
