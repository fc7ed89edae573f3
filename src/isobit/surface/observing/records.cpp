#include "isobit/surface/observing/records.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace isobit::surface {
namespace {

constexpr double kBlank = std::numeric_limits<double>::quiet_NaN();

std::vector<std::string> reaction_names(const Model& model) {
  std::vector<std::string> names(model.reactions.size());
  std::ranges::transform(model.reactions, names.begin(), &Reaction::name);
  return names;
}

// Rows of `values` go into an array of result.h5 and a table of the same name.
template <class T>
void record_rows(Recorder& recorder, const ArrayLayout& layout, std::span<const double> times,
                 const std::vector<std::string>& names, std::vector<T>& values) {
  if (names.empty()) return;
  recorder.array(layout, std::span<const T>(values));
  std::vector<T> by_column(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    by_column[index % names.size() * times.size() + index / names.size()] = values[index];
  }
  std::vector<Column> columns{{"time", times}};
  for (std::size_t column = 0; column < names.size(); ++column) {
    columns.push_back(
        {names[column], std::span<const T>(by_column).subspan(column * times.size(), times.size())});
  }
  recorder.table(layout.name, columns);
  values.clear();
}

// The state of the site nearest to a point, if that is among the cells shown.
double state_near(const Sites& sites, const Cell& shown, const Vector& point) {
  const Lattice& lattice = sites.lattice();
  const Vector along = lattice.in_cell_vectors(point);
  double least = std::numeric_limits<double>::infinity();
  Place nearest;
  for (int site = 0; site < lattice.sites_per_cell(); ++site) {
    const Vector from_site = along - lattice.sites[site].position;
    for (int corner = 0; corner < 4; ++corner) {
      const Place place{{static_cast<int>(std::floor(from_site[0])) + corner % 2,
                         static_cast<int>(std::floor(from_site[1])) + corner / 2, 0},
                        site};
      const Vector gap = lattice.position(place) - point;
      if (dot(gap, gap) >= least) continue;
      least = dot(gap, gap);
      nearest = place;
    }
  }
  const bool is_shown = nearest.cell[0] >= 0 && nearest.cell[0] < shown[0] && nearest.cell[1] >= 0 &&
                        nearest.cell[1] < shown[1];
  return is_shown ? *sites.find(nearest) : kBlank;
}

std::vector<double> edges(double first, double step, int count) {
  std::vector<double> all(count + 1);
  for (int index = 0; index <= count; ++index) all[index] = first + step * index;
  return all;
}

// Sites that do not form a grid of squares are drawn as the regions nearest to them.
void draw_regions(const Sites& sites, const std::string& name, Recorder& recorder) {
  constexpr int kPixels = 480;
  const Lattice& lattice = sites.lattice();
  const int most = std::max(1, static_cast<int>(64 / std::sqrt(lattice.sites_per_cell())));
  const Cell shown{std::min(lattice.size[0], most), std::min(lattice.size[1], most), 1};
  Vector low{};
  Vector high{};
  for (const double x : {-1.0, 1.0 * shown[0]}) {
    for (const double y : {-1.0, 1.0 * shown[1]}) {
      const Vector corner = lattice.cartesian({x, y, 0});
      low = {std::min(low[0], corner[0]), std::min(low[1], corner[1])};
      high = {std::max(high[0], corner[0]), std::max(high[1], corner[1])};
    }
  }
  const double step = std::max(high[0] - low[0], high[1] - low[1]) / kPixels;
  const int width = static_cast<int>((high[0] - low[0]) / step) + 1;
  const int height = static_cast<int>((high[1] - low[1]) / step) + 1;
  std::vector<double> values;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x)
      values.push_back(state_near(sites, shown, low + Vector{(x + 0.5) * step, (y + 0.5) * step}));
  }
  recorder.picture(name, {edges(low[0], step, width), edges(low[1], step, height), values, true});
}

}  // namespace

void record_labels(const Model& model, Recorder& recorder) {
  const Lattice& lattice = model.lattice;
  recorder.coordinate("species", model.species);
  recorder.coordinate("reaction", reaction_names(model));
  if (!model.gases.empty()) recorder.coordinate("gas", model.gases);
  std::vector<double> vectors;
  for (int axis = 0; axis < lattice.axes; ++axis)
    vectors.insert(vectors.end(), lattice.vectors[axis].begin(), lattice.vectors[axis].end());
  recorder.array({"cell_vectors", {{"axis", lattice.axes}, {"xyz", 3}}, "", "the vectors of the unit cell"},
                 vectors);
  std::vector<double> positions;
  std::vector<std::string> types;
  for (const UnitSite& site : lattice.sites) {
    for (const double part : lattice.cartesian(site.position)) positions.push_back(part);
    types.push_back(lattice.site_types[site.type]);
  }
  const Dimension site{"site", lattice.sites_per_cell()};
  recorder.array({"site_position", {site, {"xyz", 3}}, "", "Cartesian position in the unit cell"}, positions);
  recorder.array({"site_type", {site}, "", "type of site"}, types);
}

void TimeSeries::sample(const Ledger& ledger, double time) {
  times_.push_back(time);
  for (const double coverage : ledger.coverages()) coverages_.push_back(coverage);
  events_.insert(events_.end(), ledger.events().begin(), ledger.events().end());
  const double site_time = static_cast<double>(model_.lattice.site_count()) * (time - earlier_time_);
  for (const double made : gas_made(model_, ledger.events(), earlier_events_)) {
    turnovers_.push_back(site_time > 0 ? made / site_time : kBlank);
  }
  earlier_time_ = time;
  earlier_events_ = ledger.events();
}

void TimeSeries::flush(Recorder& recorder) {
  if (times_.empty()) return;
  const Dimension time{"time", samples_};
  recorder.array({"time", {time}, "", "time, in the unit of the rates"}, times_);
  record_rows(recorder, {"coverage", {time, {"species", model_.species_count()}}, "1", "share of sites"},
              times_, model_.species, coverages_);
  record_rows(recorder,
              {"events", {time, {"reaction", std::ssize(model_.reactions)}}, "1", "events since time 0"},
              times_, reaction_names(model_), events_);
  record_rows(recorder,
              {"tof",
               {time, {"gas", std::ssize(model_.gases)}},
               "",
               "net production per site and time since the sample before"},
              times_, model_.gases, turnovers_);
  times_.clear();
}

void record_states(const Sites& sites, const std::string& name, std::vector<Dimension> leading,
                   Recorder& recorder) {
  constexpr std::size_t kPieceBytes = 4 << 20;
  for (const Dimension& dimension : lattice_dimensions(sites.lattice())) leading.push_back(dimension);
  const ArrayLayout layout{name, std::move(leading), "", "what each site holds, as an index into species"};
  std::vector<State> piece;
  for (std::int64_t row = 0; row < sites.layout().rows(); ++row) {
    piece.insert(piece.end(), sites.row(row), sites.row(row) + sites.layout().row_sites());
    if (piece.size() < kPieceBytes && row + 1 < sites.layout().rows()) continue;
    recorder.array(layout, piece);
    piece.clear();
  }
}

void draw_states(const Sites& sites, const std::string& name, Recorder& recorder) {
  constexpr int kMostShown = 512;
  const Lattice& lattice = sites.lattice();
  if (lattice.axes == 2 && lattice.kind != "square") return draw_regions(sites, name, recorder);
  const int width = std::min(sites.layout().row_sites(), kMostShown);
  const int height = std::min(lattice.size[1], kMostShown);
  std::vector<double> values;
  for (int y = 0; y < height; ++y) values.insert(values.end(), sites.row(y), sites.row(y) + width);
  recorder.picture(
      name, {edges(0, 1, width), edges(0, lattice.axes == 1 ? width / 16.0 : 1, height), values, true});
}

}  // namespace isobit::surface
