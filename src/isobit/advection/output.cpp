#include "isobit/advection/output.hpp"

#include "isobit/advection/drawing.hpp"
#include "isobit/advection/observation.hpp"

namespace isobit::advection {
namespace {

constexpr std::int64_t kPiece = 1 << 20;

template <class T>
void record_in_pieces(Recorder& recorder, const ArrayLayout& layout, const Terrain& terrain,
                      const T* values) {
  const std::int64_t size = terrain.cells().extent.size();
  terrain.device().ranks().funnel<T>(
      [&](const Ranks::Sink<T>& sink) {
        for (std::int64_t first = 0; first < size; first += kPiece) {
          const auto count = static_cast<std::size_t>(std::min(kPiece, size - first));
          sink({static_cast<const T*>(seen_from_host(terrain.device(), values + first, count * sizeof(T))),
                count});
        }
      },
      [&](std::span<const T> piece) { recorder.array(layout, piece); });
}

Value ratio_or_nothing(double part, double whole) { return whole > 0 ? Value(part / whole) : Value(); }

// The budget's terms in the case's units, under their names.
std::vector<std::pair<std::string, double>> terms_of(const Budget& budget, double mass, double volume) {
  return {{"mass", mass * volume},
          {"inflow", budget.inflow.value() * volume},
          {"outflow", budget.outflow.value() * volume},
          {"source", budget.source.value() * volume},
          {"decay", budget.decay.value() * volume}};
}

}  // namespace

std::vector<Dimension> Output::grid_dimensions() const {
  std::vector<Dimension> dimensions;
  for (int axis = model_.domain().dimensions - 1; axis >= 0; --axis) {
    dimensions.push_back({model_.domain().axis_name(axis), model_.domain().axes[axis].cells});
  }
  return dimensions;
}

void Output::record_grid() {
  const flow::Domain& domain = model_.domain();
  const std::array<std::string, 3> on_sphere{"degrees_east", "degrees_north", ""};
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const std::string on_plane = model_.velocity.in_metres && axis < 2 ? "m" : "";  // z may be a pressure
    recorder_.coordinate(domain.axis_name(axis), terrain_.whole_mesh().centres(axis),
                         domain.on_sphere() ? on_sphere[axis] : on_plane);
  }
  if (domain.on_sphere()) {
    const std::vector<double>& edges = terrain_.whole_mesh().edges[1];
    std::vector<double> areas(edges.size() - 1);
    for (std::size_t row = 0; row < areas.size(); ++row) {
      areas[row] =
          flow::mean_cosine(edges[row], edges[row + 1]) * terrain_.cell_volume() / terrain_.spacing(2);
    }
    recorder_.array({"cell_area", {{"lat", std::ssize(areas)}}, "m2", "area of a cell"}, areas);
  }
  if (const CellKind* kinds = terrain_.cells().kinds) {
    record_in_pieces(recorder_, {"cell_kind", grid_dimensions(), "", "0 fluid, 1 solid, 2 open"}, terrain_,
                     reinterpret_cast<const std::uint8_t*>(kinds));
  }
  if (!model_.has_tracers()) return;
  std::vector<std::string> names;
  std::vector<std::string> units;
  for (const Quantity& tracer : std::span(model_.quantities).subspan(1)) {
    names.push_back(tracer.name);
    units.push_back(tracer.units);
  }
  recorder_.coordinate("tracer", names);
  recorder_.array({"tracer_units", {{"tracer", std::ssize(units)}}, "", "units of each mixing ratio"}, units);
}

void Output::record_budget(double time) {
  for (Substance& substance : state_.substances) {
    const Holding holding = holding_of(terrain_, state_, substance, scratch_);
    substance.budget.note_held(holding.absolute_mass);
    const auto terms = terms_of(substance.budget, holding.mass, terrain_.cell_volume());
    std::vector<Column> columns{{"time", std::span<const double>(&time, 1)},
                                {"quantity", std::span(&substance.quantity->name, 1)}};
    for (const auto& [name, value] : terms) columns.push_back({name, std::span(&value, 1)});
    recorder_.table("budget", columns);
  }
}

ArrayLayout Output::layout_of(std::size_t substance, bool is_snapshot) const {
  ArrayLayout layout{"density", grid_dimensions(), model_.density().units, "density"};
  if (substance > 0) {
    const auto tracers = std::span(model_.quantities).subspan(1);
    const std::string& units = tracers.front().units;
    const bool alike =
        std::ranges::all_of(tracers, [&](const Quantity& tracer) { return tracer.units == units; });
    layout = {"mixing_ratio", layout.dimensions, alike ? units : "", "mixing ratio"};
    layout.dimensions.insert(layout.dimensions.begin(), {"tracer", std::ssize(tracers)});
  }
  if (!is_snapshot) return layout;
  layout.name += "_snapshots";
  layout.dimensions.insert(layout.dimensions.begin(), {"time", Dimension::kGrowing});
  return layout;
}

void Output::record_scratch(const ArrayLayout& layout) {
  record_in_pieces(recorder_, layout, terrain_, scratch_);
}

void Output::record_snapshot(double time) {
  recorder_.array({"time", {{"time", Dimension::kGrowing}}, model_.velocity.time_units, ""},
                  std::span<const double>(&time, 1));
  for (std::size_t n = 0; n < state_.substances.size(); ++n) {
    show(terrain_, state_, state_.substances[n], scratch_);
    record_scratch(layout_of(n, true));
  }
}

Value Output::figures_of(Substance& substance, double time) {
  Value figures;
  const Budget& budget = substance.budget;
  const double volume = terrain_.cell_volume();
  const double mass = holding_of(terrain_, state_, substance, scratch_).mass;
  figures["mass_error"] = budget.largest > 0 ? std::fabs(mass - budget.expected()) / budget.largest : 0.0;
  const Range range = range_of(terrain_, state_, substance);
  figures["min"] = range.is_empty() ? Value() : Value(range.low.value);
  figures["max"] = range.is_empty() ? Value() : Value(range.high.value);
  if (const std::optional<GivenFormula>& exact = substance.quantity->exact) {
    const Comparison sums = compare(terrain_, state_, substance, *exact, time, scratch_);
    Value& error = figures["error"];
    error["l1"] = ratio_or_nothing(sums.error.absolute, sums.exact.absolute);
    error["l2"] = ratio_or_nothing(std::sqrt(sums.error.square), std::sqrt(sums.exact.square));
    error["linf"] = ratio_or_nothing(sums.error.largest.value, sums.exact.largest.value);
    error["integral"] = sums.error.absolute * volume;
  }
  Value& terms = figures["budget"];
  terms["initial"] = budget.initial * volume;
  for (const auto& [name, value] : terms_of(budget, mass, volume)) terms[name] = value;
  if (substance.source) terms["unmet_source"] = budget.unmet.value() * volume;
  return figures;
}

Value Output::record_fields(double time) {
  Value report;
  for (std::size_t n = 0; n < state_.substances.size(); ++n) {
    Substance& substance = state_.substances[n];
    show(terrain_, state_, substance, scratch_);
    record_scratch(layout_of(n, false));
    draw(terrain_, scratch_, n == 0 ? "density" : "tracer_" + std::to_string(n), recorder_);
    (n == 0 ? report : report["tracers"][substance.quantity->name]) = figures_of(substance, time);
  }
  return report;
}

}  // namespace isobit::advection
