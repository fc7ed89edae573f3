#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "isobit/reactor/case.hpp"
#include "support/gpu.hpp"
#include "support/solving.hpp"

namespace isobit::reactor {
namespace {

struct TransientSample {
  const char* file;
  std::vector<std::string> settings;
};

Setting case_of(const TransientSample& sample, const std::vector<std::string>& more = {}) {
  std::vector<std::string> settings{"run.estimate_error=false", "run.tolerance=1e-6"};
  settings.insert(settings.end(), sample.settings.begin(), sample.settings.end());
  settings.insert(settings.end(), {"transient.tolerance=1e-3"});
  settings.insert(settings.end(), more.begin(), more.end());
  return test::case_from_file(std::string("examples/reactor/") + sample.file + ".toml", settings);
}

// Between them: both methods, cut cells, a jump, heating, a loop, a velocity in time, and six groups.
const std::vector<TransientSample>& transients() {
  static const std::vector<TransientSample> list{
      {"lmw", {"geometry.mesh=[20,20,27]", "transient.end=12", "transient.snapshots=5"}},
      {"lmw", {"geometry.mesh=[20,20,13]", "transient.end=9", "run.method=finite-difference"}},
      {"twigl", {"geometry.mesh=7", "parameters.ramp_time=0", "transient.end=0.01"}},
      {"lra_2d", {"geometry.mesh=15", "power.watts=1e6", "transient.end=0.6", "transient.snapshots=[0.3]"}},
      {"pump_trip", {"geometry.mesh=13", "flow.loop_time=2", "transient.end=6"}},
      {"cnrs_flow",
       {"geometry.mesh=19", "flow.velocity.stream_function=x*(200-x)*y*(200-y)*(1+t*x/200)/1e5",
        "transient={end=1, step=0.2}"}},
  };
  return list;
}

template <class Expect>
void for_every_sample(const Expect& expect) {
  for (const TransientSample& sample : transients()) {
    SCOPED_TRACE(testing::Message() << sample.file << ", " << sample.settings[0]);
    expect(case_of(sample));
  }
}

// What a transient shares with steady runs: triangles, periodic layers, a search, a source, and a flow that
// must be corrected.
template <class Expect>
void for_unusual_cores(const Expect& expect) {
  const std::string kinetics = "kinetics={beta=0.007, decay=0.1, velocity=[1e7,2e5]}";
  const std::vector<TransientSample> list{
      {"hexagonal",
       {kinetics, "geometry.kind=hexagonal-z", "geometry.z=[200]", "geometry.mesh=50", "transient.end=1"}},
      {"lmw",
       {"geometry.mesh=[20,20,27]", "boundary.z_min=periodic", "boundary.z_max=periodic", "transient.end=2"}},
      {"lmw",
       {"geometry.mesh=[20,20,27]", "search={parameter='rods.bank.A.tip', range=[20,180]}",
        "transient.end=0.1"}},
      {"pump_trip",
       {"geometry.mesh=17", "material.lattice.source=[1,0]", "material.lattice.nu_fission=[0,0.009]",
        "transient.end=3"}},
      {"cnrs_flow",
       {"geometry.mesh=29", "flow={velocity={u='y-100', v='(100-x)*(1+t)'}, max_correction=1}",
        "transient={end=1, step=0.2}"}},
  };
  for (const TransientSample& sample : list) {
    SCOPED_TRACE(testing::Message() << sample.file << ", " << sample.settings[1]);
    expect(case_of(sample));
  }
}

// Large enough for threads to share its kernels.
Setting large_case() {
  return case_of(
      {"lmw",
       {"geometry.mesh=[3.5,3.5,7]", "transient={end=1, step=0.25, rods.A={time=[0,1], tip=[100,109]}}"}});
}

TEST(TransientBits, AreTheSameOnAnyThreads) { test::expect_same_bits_on_threads(read_case, large_case()); }

TEST(TransientBits, AreTheSameOnAnyRanks) {
  for_every_sample([](const Setting& root) { test::expect_same_bits_on_ranks(read_case, root); });
}

TEST(TransientBits, SurviveStopsAndResumes) {
  for_every_sample([](const Setting& root) { test::expect_same_bits_when_resumed(read_case, root); });
}

TEST(TransientBits, OfUnusualCoresSurviveResumesOnOtherRanks) {
  for_unusual_cores([](const Setting& root) { test::expect_same_bits_when_resumed(read_case, root); });
}

TEST(TransientBits, OfAnExtendedRunAreThoseOfALongerOne) {
  for (const int index : {0, 4}) {
    const auto until = [&](const std::string& end) {
      return case_of(transients()[index],
                     {"transient.end=" + end, "transient.sample=0.5", "transient.longest_step=1"});
    };
    for (const char* end : {"3.3", "5", "7.5"})
      test::expect_same_bits_when_extended(read_case, until(end), until("11"));
  }
}

TEST(Transient, CannotBeResumedToATimeThatItHasPassed) {
  const auto shorten = [] {
    test::expect_same_bits_when_extended(read_case, case_of(transients()[2]),
                                         case_of(transients()[2], {"transient.end=0.002"}));
  };
  EXPECT_NE(test::input_error(shorten).find("has already reached"), std::string::npos);
}

using TransientOnGpu = test::GpuTest;

TEST_F(TransientOnGpu, GivesTheBitsOfTheCpu) {
  for_every_sample([](const Setting& root) { test::expect_same_bits_on_gpu(read_case, root); });
}

TEST_F(TransientOnGpu, GivesTheBitsOfTheCpuOnALargeMesh) {
  test::expect_same_bits_on_gpu(read_case, large_case());
}

TEST_F(TransientOnGpu, ResumesOnTheCpuAndOnRanks) {
  for (const int index : {0, 3, 4})
    test::expect_same_bits_when_resumed(read_case, case_of(transients()[index]), Device::gpu());
}

}  // namespace
}  // namespace isobit::reactor
