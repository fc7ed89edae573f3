#include "isobit/flow/flow.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/solving.hpp"

namespace isobit::flow {
namespace {

Velocity velocity_of(const std::string& table, const Domain& domain) {
  return read_velocity(test::case_from_text("[velocity]\n" + table)["velocity"], domain, 1);
}

const Domain kPlane{2};

Mesh uneven_mesh() { return {{{{0, 0.1, 0.5, 1}, {0, 0.7, 1}, {0, 1}}}}; }

TEST(Flow, AStreamFunctionHasNoDivergenceOnAnUnevenMesh) {
  const Velocity velocity = velocity_of("stream_function = 'sin(3*x + y*t) + 2*y'", kPlane);
  const Mesh mesh = uneven_mesh();
  const Flow flow(Device::cpu(), velocity, mesh, 1, false);
  const Blend u = flow.along(0)->over(Period::at(0.5));
  const Blend v = flow.along(1)->over(Period::at(0.5));
  EXPECT_NEAR(u[0], std::sin(0.35) / 0.7 + 2, 1e-15);
  for (int j = 0; j < 2; ++j) {
    for (int i = 0; i < 3; ++i) {
      EXPECT_NEAR((u[4 * j + i + 1] - u[4 * j + i]) / (mesh.edges[0][i + 1] - mesh.edges[0][i]) +
                      (v[3 * j + 3 + i] - v[3 * j + i]) / (mesh.edges[1][j + 1] - mesh.edges[1][j]),
                  0, 1e-14);
    }
  }
}

TEST(Flow, FormulasAreAveragedOverTimeAndOnRequestOverFaces) {
  const Velocity velocity = velocity_of("u = 'y^2 * t^2 + x'\nv = 0", kPlane);
  const Flow at_centres(Device::cpu(), velocity, uneven_mesh(), 1, false);
  const Flow averaged(Device::cpu(), velocity, uneven_mesh(), 1, true);
  EXPECT_EQ(averaged.along(1), nullptr);
  EXPECT_NEAR(at_centres.along(0)->over(Period::between(0, 1))[1], 0.35 * 0.35 / 3 + 0.1, 1e-15);
  EXPECT_NEAR(averaged.along(0)->over(Period::between(0, 1))[1], 0.49 / 9 + 0.1, 1e-15);
}

TEST(Flow, OnASphereItIsInDegreesASecond) {
  const Domain sphere{2, {{{0, 360, 4, true}, {-90, 90, 3}}}, 1000};
  const Velocity velocity = velocity_of("u = 5\nv = 2", sphere);
  const Flow flow(Device::cpu(), velocity, Mesh::of(sphere), 1, false);
  EXPECT_NEAR(flow.along(0)->over({})[0] * kRadiansPerDegree, 5 / (1000 * 0.5), 1e-17);
  EXPECT_NEAR(flow.along(1)->over({})[0] * kRadiansPerDegree, 2.0 / 1000, 1e-17);
  EXPECT_NEAR(mean_cosine(30, 90), 0.5 / (60 * kRadiansPerDegree), 1e-16);
}

}  // namespace
}  // namespace isobit::flow
