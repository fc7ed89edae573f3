#include "isobit/surface/tiles/beds.hpp"

#include <gtest/gtest.h>

#include "isobit/surface/case.hpp"
#include "isobit/surface/engines/planner.hpp"
#include "isobit/surface/reading/surface_case.hpp"
#include "support/solving.hpp"
#include "surface/random_case.hpp"

namespace isobit::surface {
namespace {

// Runs meet only the widest vectors of the processor, so here every width is held to the rules themselves.
void check_beds(const std::string& example, const std::string& size) {
  const SurfaceCase surface =
      read_surface_case(test::case_from_file("examples/surface/" + example, {"lattice.size=" + size}), true);
  const TilePlan plan = plan_for_threads(surface.system(), 1, {});
  const TileWork work{
      plan.job, plan.job.tiling.tile(0), {5, 1000, 7 * kTicksPerSlot}, plan.tables.bytes.data(), nullptr};
  const int end = plan.job.tiling.bytes;
  Chooser random(1);
  std::vector<State> states(end + kSpareSites);
  std::vector<StampedSite> sites(states.size());
  for (int site = 0; site < end; ++site) {
    states[site] = static_cast<State>(random.one_in(9) ? kUnknown : random.between(0, 2));
    sites[site] = static_cast<StampedSite>(states[site] + 256 * random.between(0, 128));
  }
  const Rules<> rules = work.rules<kAnyShape>();
  for (const int lanes : {1, 8, 16}) {
    DrawnTrials batch;
    batch.draw(work, 0, batch.begin_tile(work, 4000));
    const DrawnTrials::Arrays trials = batch.arrays();
    const std::vector<std::uint32_t> words(trials.words.b, trials.words.b + batch.count());
    find_beds(work, sites.data(), batch, lanes);
    ASSERT_GT(batch.count(), 100);
    for (int at = 0; at < batch.count(); ++at) {
      Offset bed = end + kBedOfDropped;
      if (trials.ticks[at] != DrawnTrials::kDropped) {
        const auto process = static_cast<int>(rules.pick_process(words[at]) + trials.variants[at]);
        ASSERT_EQ(trials.words.b[at], process) << lanes;
        const Offset cell = trials.places[at] & ~DrawnTrials::kInCore;
        const Look look = rules.look(PlainSites{&states[cell]}, process);
        bed = look.may_fit() ? end + kBedOfAwake : cell + look.obstacle();
      }
      ASSERT_EQ(trials.words.a[at], bed) << lanes;
    }
  }
}

TEST(Beds, AreTheSameInVectorsOfAnyWidth) {
  check_beds("zgb.toml", "[2100,2100]");
  check_beds("zgb.toml", "[70,50]");
  check_beds("phase_separation_3d.toml", "[20,30,5]");
}

}  // namespace
}  // namespace isobit::surface
