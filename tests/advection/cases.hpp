#pragma once

#include <string>
#include <vector>

#include "isobit/advection/case.hpp"
#include "support/solving.hpp"

namespace isobit::advection {

using Settings = std::vector<std::string>;

inline Settings operator+(Settings settings, const Settings& more) {
  settings.insert(settings.end(), more.begin(), more.end());
  return settings;
}

/// A wave at rest on a periodic line, for settings to change.
inline Setting line_case(const Settings& settings) {
  return test::case_from_text(R"toml(solver = "advection"
[parameters]
degree = "pi/180"
[grid]
x = [0, 1]
size = [32]
[boundary]
default = "periodic"
[velocity]
u = 0
[density]
initial = "2 + sin(2*pi*x)"
[run]
time = 1
)toml",
                              settings);
}

inline Settings square(int nx, int ny) {
  return {"grid.y=[0, 1]", "grid.size=[" + std::to_string(nx) + ", " + std::to_string(ny) + "]"};
}

inline Settings sphere(int rows) {
  return {"grid={lon=[0, 360], lat=[-90, 90], radius=1, size=[" + std::to_string(2 * rows) + ", " +
              std::to_string(rows) + "]}",
          "boundary={}"};
}

inline test::Outcome solve(const Settings& settings) { return test::solve(read_case, line_case(settings)); }

inline Setting example(const std::string& name, const Settings& settings = {}) {
  return test::case_from_file("examples/advection/" + name + ".toml", settings);
}

/// A flow without divergence through a part of a sphere, into which a density of 1 enters.
inline Settings region(int rows) {
  return {"grid={lon=[-30, 50], lat=[10, 70], radius=1, size=[" + std::to_string(rows + 9) + ", " +
              std::to_string(rows) + "]}",
          "boundary.default={inflow=1}", "velocity={stream_function='cos(lat*degree) * cos(lon*degree - 1)'}",
          "density={initial=1, exact=1}"};
}

/// A violent flow that is too brief for the survey to see, but falls on the middle of the only step.
inline Settings hidden_squeeze() {
  return {"velocity.u=sin(2*pi*x) * exp(-1e9 * (t - 0.5)^2 * (1 + x*(1 - x)))", "run.steps=1"};
}

/// A seeded case that draws its dimensions, sizes, boundaries, flow, solids, sources, tracers and step.
/// Its tracers are "even", a constant 0.3, and "rough", between 0.2 and 0.9.
Setting random_case(int seed, const Settings& more = {});

}  // namespace isobit::advection
