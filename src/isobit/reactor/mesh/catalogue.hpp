#pragma once

#include <iterator>
#include <string>
#include <string_view>
#include <unordered_map>

namespace isobit::reactor {

/// Numbers the different keys that it is shown, in the order that they come. A key is an array or a vector of
/// numbers, and is compared by its bits.
class Catalogue {
 public:
  /// The key's number. `on_new()` is called if the key has not come before.
  template <class Key, class OnNew>
  int number(const Key& key, const OnNew& on_new) {
    const std::string_view bytes(reinterpret_cast<const char*>(std::data(key)),
                                 std::size(key) * sizeof(key[0]));
    if (const auto found = numbers_.find(bytes); found != numbers_.end()) return found->second;
    const int next = static_cast<int>(numbers_.size());
    numbers_.emplace(bytes, next);
    on_new();
    return next;
  }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };

  std::unordered_map<std::string, int, Hash, std::equal_to<>> numbers_;
};

}  // namespace isobit::reactor
