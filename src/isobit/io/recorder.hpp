#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace isobit {

/// Values on the host, in row-major order.
using ArrayValues =
    std::variant<std::span<const double>, std::span<const std::int64_t>, std::span<const std::int32_t>,
                 std::span<const std::uint8_t>, std::span<const std::string>>;

struct Dimension {
  /// The size of a first dimension whose length is not known beforehand, such as the time of snapshots.
  static constexpr std::int64_t kGrowing = -1;

  std::string name;
  std::int64_t size = 0;
};

/// An array of result.h5. One that is named after its only dimension is that dimension's coordinate.
/// Names are ours, never a user's: species and tracers are labels in a coordinate of text.
struct ArrayLayout {
  std::string name;
  std::vector<Dimension> dimensions;  ///< slowest first
  std::string units;
  std::string description;
};

struct Column {
  std::string name;
  ArrayValues values;
};

/// Values on a rectilinear grid, to be drawn to scale with y upwards. A NaN is left blank.
struct Map {
  std::vector<double> x_edges;
  std::vector<double> y_edges;
  std::span<const double> values;  ///< [y][x], from the lowest y
  bool categories = false;         ///< the values are 0, 1, 2, ... and each gets a colour of its own
};

/// Takes a solver's observations as they are made. Nothing that it is given need outlive the call.
/// All but pictures enter the fingerprint, so they hold no timings.
/// Only the first rank's recorder keeps anything; Ranks::funnel brings it the others' slabs.
class Recorder {
 public:
  virtual ~Recorder() = default;

  /// Appends to an array, which may come whole or in pieces of any length, so that a large field never has
  /// to be on the host at once. How it is cut changes neither the file nor the fingerprint.
  virtual void array(const ArrayLayout& layout, ArrayValues values) = 0;
  /// Appends rows to NAME.csv.
  virtual void table(const std::string& name, const std::vector<Column>& columns) = 0;
  /// Appends to NAME.txt, for a format that other programs read.
  virtual void text(const std::string& name, const std::string& lines) = 0;
  /// Draws NAME.png.
  virtual void picture(const std::string& name, const Map& map) = 0;
  /// If not, a solver can spare itself the work of making them.
  virtual bool wants_pictures() const { return true; }

  void coordinate(const std::string& name, ArrayValues values, const std::string& units = "") {
    const auto size = std::visit([](auto span) { return static_cast<std::int64_t>(span.size()); }, values);
    array({name, {{name, size}}, units, ""}, values);
  }
};

}  // namespace isobit
