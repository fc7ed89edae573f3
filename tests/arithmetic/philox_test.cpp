#include "isobit/arithmetic/philox.hpp"

#include <Random123/philox.h>
#include <gtest/gtest.h>

#include <array>

namespace isobit {
namespace {

TEST(Philox, MatchesRandom123) {
  // Each output is the next input, starting from all zeros and from all ones.
  for (const std::uint32_t start : {0U, ~0U}) {
    r123::Philox4x32::ctr_type counter{{start, start, start, start}};
    for (int step = 0; step < 1000; ++step) {
      const r123::Philox4x32::key_type key{{counter[3], counter[1]}};
      const PhiloxWords ours =
          philox(std::uint64_t{key[1]} << 32 | key[0], {counter[0], counter[1], counter[2], counter[3]});
      counter = r123::Philox4x32()(counter, key);
      ASSERT_EQ((std::array{ours.a, ours.b, ours.c, ours.d}),
                (std::array{counter[0], counter[1], counter[2], counter[3]}));
    }
  }
}

}  // namespace
}  // namespace isobit
