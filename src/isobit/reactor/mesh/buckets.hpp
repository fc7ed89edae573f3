#pragma once

#include <numeric>
#include <span>
#include <vector>

namespace isobit::reactor {

/// The indices of `keys` sorted by key, and where each key from 0 to `count` starts among them.
struct Buckets {
  std::vector<int> starts;
  std::vector<int> members;

  Buckets(const std::vector<int>& keys, int count) : starts(count + 1), members(keys.size()) {
    for (const int key : keys) ++starts[key + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<int> next = starts;
    for (int index = 0; index < std::ssize(keys); ++index) members[next[keys[index]]++] = index;
  }

  std::span<const int> of(int key) const {
    return std::span(members).subspan(starts[key], starts[key + 1] - starts[key]);
  }
};

}  // namespace isobit::reactor
