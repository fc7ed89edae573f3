#include "isobit/io/picture.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "isobit/compute/errors.hpp"

namespace isobit {
namespace {

using Colour = std::array<std::uint8_t, 3>;
constexpr int kBlank = 255;
using Palette = std::array<Colour, kBlank + 1>;

// Lightness rises steadily, so the order survives grey print and colour blindness.
Palette ramp() {
  constexpr std::array<Colour, 5> kStops{
      {{24, 16, 84}, {40, 84, 150}, {32, 148, 146}, {118, 202, 92}, {252, 236, 70}}};
  Palette palette{};
  for (int level = 0; level < kBlank; ++level) {
    const int position = level * (static_cast<int>(kStops.size()) - 1);
    const int stop = position / kBlank;
    const int share = position % kBlank;
    for (int channel = 0; channel < 3; ++channel) {
      palette[level][channel] =
          (kStops[stop][channel] * (kBlank - share) + kStops[stop + 1][channel] * share) / kBlank;
    }
  }
  return palette;
}

// Light grey, then Okabe and Ito's colours, then a scatter over the colour cube.
Palette distinct_colours() {
  Palette palette{{{236, 236, 236},
                   {213, 94, 0},
                   {0, 114, 178},
                   {0, 158, 115},
                   {230, 159, 0},
                   {204, 121, 167},
                   {86, 180, 233},
                   {240, 228, 66}}};
  for (int index = 8; index < kBlank; ++index) {
    constexpr std::array kStrides{89, 151, 53};
    for (int channel = 0; channel < 3; ++channel) palette[index][channel] = index * kStrides[channel] % 223;
  }
  return palette;
}

// The cell under the middle of each pixel.
std::vector<std::size_t> cells_under(const std::vector<double>& edges, int pixels) {
  std::vector<std::size_t> cells(pixels);
  for (int pixel = 0; pixel < pixels; ++pixel) {
    const double position = edges.front() + (edges.back() - edges.front()) * (pixel + 0.5) / pixels;
    cells[pixel] = std::upper_bound(edges.begin() + 1, edges.end() - 1, position) - edges.begin() - 1;
  }
  return cells;
}

std::vector<std::uint8_t> colour_indices(const std::vector<double>& values, bool categories) {
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  std::vector<std::uint8_t> indices(values.size());
  std::ranges::transform(values, indices.begin(), [&](double value) {
    if (!std::isfinite(value)) return kBlank;
    if (categories) return static_cast<int>(value) % kBlank;
    const double share = (value - least) / (most - least);
    return std::isfinite(share) ? static_cast<int>(share * (kBlank - 1)) : kBlank / 2;
  });
  return indices;
}

}  // namespace

void write_png(const std::filesystem::path& path, const Map& map) {
  const std::size_t columns = map.x_edges.size() - 1;
  const std::size_t rows = map.y_edges.size() - 1;
  if (columns * rows != map.values.size())
    throw std::logic_error("the edges of " + path.string() + " do not fit its values");
  // A whole number of pixels for each cell of a small grid keeps the cells equal.
  const std::size_t cells = std::max(columns, rows);
  const auto longest = static_cast<double>(std::min<std::size_t>(1024, (511 / cells + 1) * cells));
  const double across = map.x_edges.back() - map.x_edges.front();
  const double up = map.y_edges.back() - map.y_edges.front();
  const auto pixels = [&](double length) {
    return std::max(16, static_cast<int>(std::lround(longest * (length / std::max(across, up)))));
  };

  const std::vector<std::size_t> column_of = cells_under(map.x_edges, pixels(across));
  std::vector<std::size_t> row_of = cells_under(map.y_edges, pixels(up));
  std::ranges::reverse(row_of);
  std::vector<double> shown;
  shown.reserve(row_of.size() * column_of.size());
  for (const std::size_t row : row_of) {
    for (const std::size_t column : column_of) shown.push_back(map.values[row * columns + column]);
  }

  Palette palette = map.categories ? distinct_colours() : ramp();
  palette[kBlank] = {255, 255, 255};
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = column_of.size();
  image.height = row_of.size();
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.flags = PNG_IMAGE_FLAG_FAST;
  image.colormap_entries = palette.size();
  if (png_image_write_to_file(&image, path.c_str(), 0, colour_indices(shown, map.categories).data(), 0,
                              palette.data()) == 0) {
    throw RunError("cannot write " + path.string() + ": " + image.message);
  }
}

}  // namespace isobit
