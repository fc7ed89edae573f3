#include "isobit/run/driver.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "isobit/run/progress.hpp"
#include "support/gpu.hpp"
#include "support/scratch.hpp"
#include "support/solving.hpp"

namespace isobit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Kind = DeviceRequest::Kind;

// Takes four steps, and reports the answer that it was given.
class Countdown : public Problem, public Solver {
 public:
  explicit Countdown(double answer) : answer_(answer) {}

  Plan plan() const override { return {}; }
  std::unique_ptr<Solver> start(const Device& /*device*/) const override {
    return std::make_unique<Countdown>(answer_);
  }
  bool finished() const override { return steps_ == 4; }
  void advance(Recorder& /*recorder*/) override { ++steps_; }
  double progress() const override { return steps_ / 4.0; }
  Value report(Recorder& /*recorder*/) override {
    Value report;
    report["error"]["l1"] = answer_;
    return report;
  }

 private:
  double answer_;
  int steps_ = 0;
};

TEST(Driver, AdvancesToTheEndAndSummarises) {
  const ScratchFolder scratch;
  std::vector<double> shares;
  const Value summary = run_case(case_from_text("solver = 'countdown'"),
                                 {.folder = scratch / "out",
                                  .on_progress = [&](double share) { shares.push_back(share); },
                                  .read = [](const Setting&) { return std::make_unique<Countdown>(0.5); }});
  EXPECT_THAT(shares, ElementsAre(0.25, 0.5, 0.75, 1));
  EXPECT_EQ(summary.at("error").at("l1").number(), 0.5);
  EXPECT_EQ(summary.at("device").text(), "cpu");
  EXPECT_TRUE(exists(scratch / "out/summary.json"));
}

TEST(Driver, FailsOnAResultThatIsNotFinite) {
  const ScratchFolder scratch;
  EXPECT_THAT(
      [&] {
        run_case(case_from_text("solver = 'countdown'"),
                 {.folder = scratch / "out",
                  .read = [](const Setting&) { return std::make_unique<Countdown>(NAN); }});
      },
      testing::ThrowsMessage<RunError>("the result error.l1 is not finite"));
  EXPECT_FALSE(exists(scratch / "out"));
}

TEST(Placement, RefusesWhatCannotRun) {
  Plan huge{.device_bytes = 0x1p60, .size_location = {"a.toml", 3}, .size_advice = "use less"};
  EXPECT_THAT(
      input_error([&] { choose_device(huge, {}); }),
      testing::MatchesRegex("a.toml:3: this case needs 1 EiB of memory, and .* is available; use less"));
  Plan serial{.core_seconds = 1e9, .cpu_only_reason = "it is serial"};
  EXPECT_FALSE(choose_device(serial, {}).is_gpu());
  EXPECT_EQ(input_error([&] { choose_device(serial, {Kind::kGpu}); }), "it is serial; use --device cpu");
}

TEST(Placement, GivesUpAThreadOnlyForManySnapshots) {
  const auto sharing = [](const Plan& plan, int threads) {
    const Sharing shared = share_with_writing(plan, Device::cpu(threads));
    return std::pair(shared.device.threads(), shared.most_behind > 0);
  };
  const Plan many{.snapshot_bytes = 1e10, .core_seconds = 10};
  EXPECT_EQ(sharing(many, 16), std::pair(15, true));
  EXPECT_EQ(sharing(many, 1), std::pair(1, false));
  EXPECT_EQ(sharing({.snapshot_bytes = 1e7, .core_seconds = 10}, 16), std::pair(16, false));
  EXPECT_FALSE(sharing({.device_bytes = 0x1p60, .snapshot_bytes = 1e10}, 16).second);
}

using PlacementOnGpu = GpuTest;

TEST_F(PlacementOnGpu, TakesTheGpuOnlyWhereItPays) {
  Plan small{.core_seconds = 0.1, .gpu_seconds = 0.001};
  Plan large{.core_seconds = 1000, .gpu_seconds = 1};
  Plan huge{.device_bytes = 0x1p60};
  EXPECT_FALSE(choose_device(small, {}).is_gpu());
  EXPECT_TRUE(choose_device(large, {}).is_gpu());
  EXPECT_THAT(input_error([&] { choose_device(huge, {Kind::kGpu}); }), HasSubstr("of GPU memory"));
}

TEST(Progress, GivesTheTimeLeft) {
  EXPECT_EQ(progress_text(0, 5), "  0 %");
  EXPECT_EQ(progress_text(0.25, 30), " 25 %  1 min 30 s left");
  EXPECT_EQ(progress_text(0.5, 7500), " 50 %  2 h 5 min left");
}

}  // namespace
}  // namespace isobit::test
