#include "isobit/surface/observing/records.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace isobit::surface {
namespace {

std::vector<double> edges(double first, double step, int count) {
  std::vector<double> all(count + 1);
  for (int index = 0; index <= count; ++index) all[index] = first + step * index;
  return all;
}

// The states of the first cells of the lowest layer, row by row. Only the first rank gets them.
std::vector<State> corner_of(const Portion& portion, const Cell& shown) {
  const Share& share = portion.share();
  const Cell& first = share.first();
  const int width = std::min(portion.width(), shown[0] - first[0]) * share.layout().sites_per_cell;
  const int height = first[2] > 0 || width <= 0 ? 0 : std::min(share.size()[1], shown[1] - first[1]);
  std::vector<State> corner;
  share.ranks().funnel<State>(
      [&](const Ranks::Sink<State>& sink) {
        std::vector<State> own(std::max(height * width, 0));
        for (int y = 0; y < height; ++y)
          portion.get(y * (portion.site_count() / portion.rows()), std::span(own).subspan(y * width, width));
        if (!own.empty()) sink(own);
      },
      [&](std::span<const State> piece) { corner.insert(corner.end(), piece.begin(), piece.end()); });
  return corner;
}

// Sites that do not form a grid of squares are drawn as the regions nearest to them.
void draw_regions(const Lattice& lattice, const Cell& shown, std::span<const State> states,
                  const std::string& name, Recorder& recorder) {
  // With fewer, write_png would double them.
  constexpr int kPixels = 512;
  const double radius = 0.8 * std::sqrt(lattice.cell_measure() / lattice.sites_per_cell());
  std::vector<Vector> points;
  for (int cell = 0; cell < shown[0] * shown[1]; ++cell) {
    for (int site = 0; site < lattice.sites_per_cell(); ++site)
      points.push_back(lattice.position({{cell % shown[0], cell / shown[0], 0}, site}));
  }
  Vector low = points[0];
  Vector high = points[0];
  for (const Vector& point : points) {
    low = {std::min(low[0], point[0] - radius), std::min(low[1], point[1] - radius)};
    high = {std::max(high[0], point[0] + radius), std::max(high[1], point[1] + radius)};
  }
  const double step = std::max(high[0] - low[0], high[1] - low[1]) / kPixels;
  const auto pixel = [&](double place, int axis) {
    return std::max(0, static_cast<int>((place - low[axis]) / step));
  };
  const int width = pixel(high[0], 0) + 1;
  const int height = pixel(high[1], 1) + 1;
  std::vector<double> values(static_cast<std::size_t>(width) * height);
  std::vector<float> nearest(values.size(), static_cast<float>(radius * radius / (step * step)));
  std::vector<int> owners(values.size(), -1);
  for (int site = 0; site < std::ssize(points); ++site) {
    const Vector& point = points[site];
    const auto middle = [&](int axis) { return static_cast<float>((point[axis] - low[axis]) / step - 0.5); };
    const std::array<float, 2> at{middle(0), middle(1)};
    const int first = pixel(point[0] - radius, 0);
    const int last = pixel(point[0] + radius, 0);
    for (int y = pixel(point[1] - radius, 1); y <= pixel(point[1] + radius, 1); ++y) {
      const float up = static_cast<float>(y) - at[1];
      float* near = &nearest[y * width];
      int* owner = &owners[y * width];
      for (int x = first; x <= last; ++x) {
        const float across = static_cast<float>(x) - at[0];
        const float distance = across * across + up * up;
        owner[x] = distance < near[x] ? site : owner[x];
        near[x] = std::min(distance, near[x]);
      }
    }
  }
  std::ranges::transform(owners, values.begin(), [&](int site) {
    return site < 0 ? std::numeric_limits<double>::quiet_NaN() : states[site];
  });
  recorder.picture(name, {edges(low[0], step, width), edges(low[1], step, height), values, true});
}

}  // namespace

std::vector<std::string> reaction_names(const Model& model) {
  std::vector<std::string> names(model.reactions.size());
  std::ranges::transform(model.reactions, names.begin(), &Reaction::name);
  return names;
}

std::vector<Dimension> lattice_dimensions(const Lattice& lattice) {
  std::vector<Dimension> dimensions;
  for (int axis = lattice.axes - 1; axis >= 0; --axis)
    dimensions.push_back({std::string(1, "xyz"[axis]), lattice.size[axis]});
  if (lattice.sites_per_cell() > 1) dimensions.push_back({"site", lattice.sites_per_cell()});
  return dimensions;
}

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

void record_states(const Portion& portion, const std::string& name, std::vector<Dimension> leading,
                   Recorder& recorder) {
  constexpr std::int64_t kPieceBytes = 4 << 20;
  for (const Dimension& dimension : lattice_dimensions(portion.share().lattice()))
    leading.push_back(dimension);
  const ArrayLayout layout{name, std::move(leading), "", "what each site holds, as an index into species"};
  portion.share().ranks().funnel<State>(
      [&](const Ranks::Sink<State>& sink) {
        std::vector<State> piece;
        for (std::int64_t done = 0; done < portion.site_count(); done += kPieceBytes) {
          piece.resize(std::min(kPieceBytes, portion.site_count() - done));
          portion.get(done, piece);
          sink(piece);
        }
      },
      [&](std::span<const State> piece) { recorder.array(layout, piece); });
}

void draw_states(const Portion& portion, const std::string& name, Recorder& recorder) {
  if (portion.share().ranks().agreed(recorder.wants_pictures() ? 1 : 0) == 0) return;
  const Lattice& lattice = portion.share().lattice();
  const int per_cell = lattice.sites_per_cell();
  const bool has_regions = lattice.axes == 2 && lattice.kind != "square";
  const int most = std::max(1, static_cast<int>(has_regions ? 64 / std::sqrt(per_cell) : 512.0 / per_cell));
  const Cell shown{std::min(lattice.size[0], most), std::min(lattice.size[1], most), 1};
  const std::vector<State> states = corner_of(portion, shown);
  if (states.empty()) return;
  if (has_regions) return draw_regions(lattice, shown, states, name, recorder);
  const int width = shown[0] * per_cell;
  const std::vector<double> values(states.begin(), states.end());
  recorder.picture(
      name, {edges(0, 1, width), edges(0, lattice.axes == 1 ? width / 16.0 : 1, shown[1]), values, true});
}

}  // namespace isobit::surface
