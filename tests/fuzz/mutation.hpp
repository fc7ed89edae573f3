#pragma once

#include <cstdint>
#include <string>

namespace isobit::test {

/// Spoils files at random, in the ways of typing errors, absurd values and damage.
class Mutator {
 public:
  explicit Mutator(std::uint64_t seed) : seed_(seed) {}

  /// A number below `count`, which must not be 0.
  std::size_t below(std::size_t count);
  /// Changes one thing. Words and lines may come from `donor`.
  void mutate(std::string& text, const std::string& donor);

 private:
  void mutate_word(std::string& text, const std::string& donor);
  void mutate_line(std::string& text, const std::string& donor);
  void mutate_bytes(std::string& text);
  void mutate_field(std::string& bytes);

  std::uint64_t seed_;
  std::uint32_t draws_ = 0;
};

}  // namespace isobit::test
