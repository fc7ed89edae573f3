#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "isobit/reactor/model/timeline.hpp"

namespace isobit::reactor {

enum class Shape : std::uint8_t { kSlab, kCylinder, kSphere, kXy, kXyz, kRz, kHexagonal, kHexagonalZ };

/// The value of a region that is no part of the problem, or that no bank of rods enters.
inline constexpr int kNone = -1;

/// Regions on three axes; an axis that the shape lacks has one region, 1 cm wide. A radius is axis 0, and the
/// z of r-z is axis 1. Hexagon (i, j) is centred at pitch * (i + j / 2, j * sqrt(3) / 2).
struct Geometry {
  Shape shape = Shape::kSlab;
  std::array<std::vector<double>, 3> widths;
  double pitch = 0;
  std::vector<int> materials;  ///< [z][y][x], from the lowest

  int count(int axis) const { return static_cast<int>(widths[axis].size()); }
  int map_size() const { return count(0) * count(1); }
  bool hexagonal() const { return shape == Shape::kHexagonal || shape == Shape::kHexagonalZ; }
  bool radial() const { return shape == Shape::kCylinder || shape == Shape::kSphere || shape == Shape::kRz; }
  bool cartesian() const { return !hexagonal() && !radial(); }
  int dimensions() const {
    if (shape == Shape::kXyz || shape == Shape::kHexagonalZ) return 3;
    return shape <= Shape::kSphere ? 1 : 2;
  }
  std::string axis_name(int axis) const { return {(radial() ? "rzz" : "xyz")[axis]}; }
  /// The axis along which rods move, or kNone.
  int vertical_axis() const { return shape == Shape::kRz || dimensions() == 3 ? dimensions() - 1 : kNone; }
};

struct Boundary {
  enum class Kind : std::uint8_t { kLeaking, kPeriodic, kRotational };

  Kind kind = Kind::kLeaking;
  /// Current over flux by group: 0 reflects, and infinity is zero flux.
  std::vector<double> ratio;
};

/// The name under which all banks together are reported.
inline constexpr const char* kAllBanks = "all";

struct Bank {
  std::string name;
  /// The height of the tips in cm; with no vertical axis, the share that is withdrawn.
  double position = 0;
  double lowest = 0;
  double highest = 0;

  double position_at(double insertion) const { return highest + insertion * (lowest - highest); }
};

struct FuelFlow;

/// One state of a core: all that the diffusion equation needs.
struct Model {
  int groups = 0;
  Geometry geometry;
  std::vector<Material> materials;
  /// The six faces, and then faces beside a region that is outside, by the way that they look.
  std::array<Boundary, std::size_t{2} * kFaces> boundaries;

  std::vector<Bank> banks;
  std::vector<int> bank_map;     ///< [y][x]
  std::vector<Material> rodded;  ///< what each material becomes with a rod in it

  /// By family: those of the first fuel, which flowing fuel has everywhere.
  std::vector<double> decay;
  /// Why there can be no delayed neutrons, such as "material 2 has no beta; add ...", or nothing.
  std::string lacks_families;
  /// Whether the case gives these for every fuel.
  bool has_beta = false;
  bool has_velocity = false;

  /// Null unless the case has a transient.
  std::shared_ptr<const Timeline> timeline;

  /// Null if the fuel is at rest.
  std::shared_ptr<const FuelFlow> flow;

  bool adjoint = false;

  bool is_joined(int face, Boundary::Kind kind) const { return boundaries[face].kind == kind; }
};

/// With the fuel at rest.
Model adjoint_of(const Model& model);

/// The same without the delayed neutrons in `chi`.
Model prompt_only(Model model);

/// Whether any material of a region, rodded or not, passes `test`.
bool any_material(const Model& model, bool (Material::*test)() const);

}  // namespace isobit::reactor
