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

/// Neighbouring pixels of a row or column that show the same cell.
struct Stretch {
  std::size_t cell;
  int pixels;
};

// A pixel shows the cell under its middle.
std::vector<Stretch> stretches(const std::vector<double>& edges, int pixels) {
  std::vector<Stretch> all;
  for (int pixel = 0; pixel < pixels; ++pixel) {
    const double position = edges.front() + (edges.back() - edges.front()) * (pixel + 0.5) / pixels;
    const std::size_t cell =
        std::upper_bound(edges.begin() + 1, edges.end() - 1, position) - edges.begin() - 1;
    if (all.empty() || all.back().cell != cell) all.push_back({cell, 0});
    ++all.back().pixels;
  }
  return all;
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

// Palette indices, from the top row down.
std::vector<std::uint8_t> paint(const Map& map, int width, int height) {
  const std::vector<Stretch> columns = stretches(map.x_edges, width);
  std::vector<Stretch> rows = stretches(map.y_edges, height);
  std::ranges::reverse(rows);
  std::vector<double> shown;
  shown.reserve(rows.size() * columns.size());
  for (const Stretch& row : rows) {
    for (const Stretch& column : columns)
      shown.push_back(map.values[row.cell * (map.x_edges.size() - 1) + column.cell]);
  }
  const std::vector<std::uint8_t> colours = colour_indices(shown, map.categories);

  std::vector<std::uint8_t> pixels(static_cast<std::size_t>(width) * height);
  auto colour = colours.begin();
  auto pixel = pixels.begin();
  for (const Stretch& row : rows) {
    for (const Stretch& column : columns) pixel = std::fill_n(pixel, column.pixels, *colour++);
    for (int copy = 1; copy < row.pixels; ++copy) pixel = std::copy_n(pixel - width, width, pixel);
  }
  return pixels;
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

  Palette palette = map.categories ? distinct_colours() : ramp();
  palette[kBlank] = {255, 255, 255};
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = pixels(across);
  image.height = pixels(up);
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.flags = PNG_IMAGE_FLAG_FAST;
  image.colormap_entries = palette.size();
  if (png_image_write_to_file(&image, path.c_str(), 0, paint(map, pixels(across), pixels(up)).data(), 0,
                              palette.data()) == 0) {
    throw RunError("cannot write " + path.string() + ": " + image.message);
  }
}

}  // namespace isobit
