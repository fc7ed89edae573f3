#pragma once

#include <gtest/gtest.h>

#include "isobit/compute/device.hpp"

namespace isobit::test {

/// The fixture of tests that need a GPU. scripts/gpu-check runs the suites with `Gpu` in their name:
///
///     using ReactorOnGpu = test::GpuTest;
class GpuTest : public testing::Test {
 protected:
  void SetUp() override {
    if (!gpu_obstacle().empty()) GTEST_SKIP() << gpu_obstacle();
  }
};

}  // namespace isobit::test
