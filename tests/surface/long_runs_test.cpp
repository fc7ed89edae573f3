#include <gtest/gtest.h>

#include "isobit/io/fingerprint.hpp"
#include "isobit/surface/case.hpp"
#include "support/gpu.hpp"
#include "support/solving.hpp"

// Runs that are split over ranks, resumed, extended or batched.
namespace isobit::surface {
namespace {

using Settings = std::vector<std::string>;

Setting example(const std::string& name, const Settings& settings) {
  return test::case_from_file("examples/surface/" + name + ".toml", settings);
}

// Odd sizes, all kinds of edge, and slabs thinner than their halos, with all that looks at the lattice.
std::vector<Setting> split_cases() {
  const std::string output = "output={snapshot_interval=1.1, pair_shells=3, pair_samples=2, specnum=true}";
  const std::string start = "start.coverage={CO=0.3, O=0.4}";
  return {
      example("zgb", {"lattice.size=[61,83]", "run={time=3}", output, start}),
      example("zgb", {"lattice.size=[40,7]", "run={time=3}", output, start, "lattice.kind=honeycomb"}),
      example("zgb", {"lattice.size=[33,47]", "run={time=3}", output, start, "lattice.boundary=closed"}),
      example("zgb", {"lattice={kind='chain', size=1003}", "run={time=3}", start, "output={pair_shells=30}"}),
      example("zgb", {"lattice={kind='chain', size=37, boundary='closed'}", "run={time=3}", output, start}),
      example("zgb", {"lattice.size=[39,65]", "run={time=3, mode='block'}", output}),
      example("zgb", {"lattice.size=[35,55]", "run={time=3, mode='extended-block', template=25}", output}),
      example("contact_process", {"lattice.size=[37,41]", "run={time=9, mode='synchronous'}"}),
      example("dimer_jamming", {"lattice.size=[21,23]", "run={time=100}", "output={snapshot_interval=30}"}),
      example("phase_separation_3d",
              {"lattice.size=[9,10,11]", "run={time=0.1}", "output={snapshot_interval=0.04, specnum=true}"})};
}

std::vector<Setting> event_cases() {
  const std::string mode = "run.mode=rejection-free";
  const std::string output =
      "output={snapshot_interval={events=700}, interval={time=0.1, factor=1.3}, specnum=true}";
  return {example("rate_control", {mode, "lattice.size=[4,4]", "run.until.error=0.05"}),
          example("small_system", {"run={events=5000}", output}),
          example("small_system", {"run={time=300}", mode, "output={pair_shells=1, pair_samples=9}"}),
          example("desorption", {"lattice.size=[9,9]", "output.snapshot_interval=9"})};
}

void check_resumes(const Device& device) {
  for (const Setting& root : split_cases()) {
    if (root.section("output").has("snapshot_interval"))
      test::expect_same_bits_when_resumed(read_case, root, device);
  }
  for (const Setting& root : event_cases()) test::expect_same_bits_when_resumed(read_case, root, device);
}

TEST(SurfaceRanks, HaveTheFingerprintOfOneProcess) {
  for (const Setting& root : split_cases()) test::expect_same_bits_on_ranks(read_case, root);
  test::expect_same_bits_on_ranks(
      read_case, example("rate_control",
                         {"run.mode=asynchronous", "run.until.error=0.1", "rate_control.steps=['to B']"}));
}

TEST(SurfaceResumes, HaveTheFingerprintOfAnUnbrokenRun) { check_resumes(Device::cpu(2)); }

TEST(SurfaceResumes, ExtendAFinishedRun) {
  struct Extension {
    std::string example;
    Settings shorter;
    std::string later_end;
  };
  const std::string small = "lattice.size=[26,13]";
  const std::string output = "output={interval=0.3, snapshot_interval=1.7, pair_shells=1, pair_interval=0.4}";
  const std::string counted = "output={interval={events=300}, snapshot_interval={events=900}}";
  for (const auto& [name, shorter, later_end] : std::vector<Extension>{
           {"zgb", {small, "run={time=3.1, average_from=1, mode='asynchronous'}", output}, "run.time=77"},
           {"zgb", {small, "run={time=3.1, average_from=1, mode='block'}", output}, "run.time=9.9"},
           {"zgb", {small, "run={time=3.1, average_from=0, mode='rejection-free'}", output}, "run.time=20"},
           {"dimer_jamming",
            {small, "run={time=4, average_from=2, mode='asynchronous'}", output},
            "run.time=90"},
           {"small_system", {"run={events=1000}", counted}, "run.events=1700"},
           {"small_system", {"run={events=1000, average_from=0}", counted}, "run.events=9000"},
           {"small_system", {"run={events=1000, average_from=30}", counted}, "run.events=9000"},
           {"small_system", {"run={events=5000, time=20}", counted}, "run.time=1e5"},
           {"small_system", {"run={events=100, time=900}", counted}, "run.events=100000"},
           {"small_system", {"run={time=50, until='steady', mode='asynchronous'}"}, "run.time=1e6"},
           {"rate_control", {"run={events=500, until={tof='B', error=0.1}}", counted}, "run.events=10000000"},
           {"rate_control", {"run.until.error=0.04"}, "run.until.error=0.01"},
           {"desorption", {small, "run={time=27, average_from=1}", output}, "run.time=50"}}) {
    Settings longer = shorter;
    longer.push_back(later_end);
    SCOPED_TRACE(testing::Message() << name << " " << later_end);
    test::expect_same_bits_when_extended(read_case, example(name, shorter), example(name, longer));
  }
}

TEST(SurfaceResumes, RefuseAnEndThatHasPassed) {
  const auto until = [](const std::string& limit) {
    return example("small_system", {"run={average_from=1, " + limit + "}"});
  };
  const auto error = [&](const char* first, const char* second) {
    return test::input_error(
        [&] { test::expect_same_bits_when_extended(read_case, until(first), until(second)); });
  };
  EXPECT_NE(error("time=20", "time=19").find("already reached time 20"), std::string::npos);
  EXPECT_NE(error("events=200", "events=199").find("give it a later end"), std::string::npos);
  EXPECT_NE(error("events=200", "events=300, time=1e3").find("not add or drop"), std::string::npos);
  EXPECT_NE(error("time=1e6, until={tof='CO2', error=0.02}", "time=1e6, until={tof='CO2', error=0.2}")
                .find("a smaller one"),
            std::string::npos);
}

void check_batch(const Device& device) {
  std::vector<std::unique_ptr<Problem>> owned;
  std::vector<const Problem*> problems;
  std::vector<Fingerprint> prints(event_cases().size());
  std::vector<Recorder*> recorders;
  for (const Setting& root : event_cases()) {
    problems.push_back(owned.emplace_back(read_case(root)).get());
    recorders.push_back(&prints[recorders.size()]);
  }
  const std::unique_ptr<Batch> batch = problems[0]->start_batch(problems, device);
  for (std::size_t run = 0; run < problems.size(); ++run) {
    while (!batch->solver(run).finished()) batch->advance(recorders);
    EXPECT_EQ(prints[run].finish(batch->solver(run).report(prints[run])),
              test::solve(*problems[run]->start(Device::cpu())).fingerprint);
  }
}

TEST(SurfaceBatches, GiveEachRunItsOwnBits) { check_batch(Device::cpu(2)); }

TEST(SurfaceBatches, OutliveARunThatFails) {
  const std::string limits = "run={time=10, events=50}";
  const std::unique_ptr<Problem> sound = read_case(example("small_system", {limits}));
  const std::unique_ptr<Problem> dense =
      read_case(example("small_system", {limits, "output.interval=1e-12"}));
  const std::unique_ptr<Batch> batch =
      sound->start_batch(std::array<const Problem*, 2>{sound.get(), dense.get()}, Device::cpu());
  Fingerprint kept;
  Fingerprint lost;
  while (!batch->solver(0).finished() || !batch->solver(1).finished())
    batch->advance(std::array<Recorder*, 2>{&kept, &lost});
  EXPECT_EQ(kept.finish(batch->solver(0).report(kept)),
            test::solve(*sound->start(Device::cpu())).fingerprint);
  EXPECT_NE(test::input_error([&] { batch->solver(1).report(lost); }).find("over a million samples"),
            std::string::npos);
}

using SurfaceLongRunsOnGpu = test::GpuTest;

TEST_F(SurfaceLongRunsOnGpu, RanksShareOneCard) {
  for (const Setting& root : split_cases()) {
    if (read_case(root)->plan().cpu_only_reason.empty())
      test::expect_same_bits_on_ranks(read_case, root, Device::gpu());
  }
}

TEST_F(SurfaceLongRunsOnGpu, ResumeOnEitherDevice) { check_resumes(Device::gpu()); }
TEST_F(SurfaceLongRunsOnGpu, BatchesGiveEachRunItsOwnBits) { check_batch(Device::gpu(2)); }

}  // namespace
}  // namespace isobit::surface
