#pragma once

#include <map>

namespace isobit::reactor {

/// Numbers the different keys that it is shown, in the order that they come.
template <class Key>
class Catalogue {
 public:
  /// The key's number. `on_new()` is called if the key has not come before.
  template <class OnNew>
  int number(const Key& key, const OnNew& on_new) {
    const auto [entry, is_new] = numbers_.try_emplace(key, static_cast<int>(numbers_.size()));
    if (is_new) on_new();
    return entry->second;
  }

 private:
  std::map<Key, int> numbers_;
};

}  // namespace isobit::reactor
