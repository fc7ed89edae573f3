#pragma once

#include <cstring>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "isobit/surface/events/compile/outline.hpp"
#include "isobit/surface/events/kernel/rates.hpp"

// Tables while they are being written.
namespace isobit::surface::events {

/// Lays arrays out in a block of bytes.
class Plot {
 public:
  /// Throws InputError past 4 GiB.
  template <class T>
  At<T> reserve(std::size_t count, std::size_t alignment = alignof(T)) {
    return {reserve_bytes(count * sizeof(T), alignment)};
  }
  Index size() const { return size_; }

 private:
  Index reserve_bytes(std::size_t bytes, std::size_t alignment);

  Index size_ = 0;
};

/// A block of bytes that grows, with Tables at its start.
class Block {
 public:
  Block() { add(std::vector<Tables>(1)); }

  template <class T>
  At<T> add(const std::vector<T>& items) {
    static_assert(std::has_unique_object_representations_v<T>, "blocks are compared byte by byte");
    const At<T> at = plot_.reserve<T>(items.size());
    bytes_.resize(plot_.size());
    if (!items.empty()) std::memcpy(bytes_.data() + at.offset, items.data(), items.size() * sizeof(T));
    return at;
  }
  /// Valid until the next `add`.
  const std::vector<std::byte>& with(const Tables& tables) {
    std::memcpy(bytes_.data(), &tables, sizeof(tables));
    return bytes_;
  }

 private:
  Plot plot_;
  std::vector<std::byte> bytes_;
};

/// An array in which equal runs of items are kept once.
template <class T>
class Pool {
 public:
  Range add(std::span<const T> run) {
    const auto [known, is_new] =
        firsts_.try_emplace(std::string(reinterpret_cast<const char*>(run.data()), run.size_bytes()),
                            static_cast<Index>(items_.size()));
    if (is_new) items_.insert(items_.end(), run.begin(), run.end());
    return {known->second, known->second + static_cast<Index>(run.size())};
  }
  const std::vector<T>& items() const { return items_; }

 private:
  std::vector<T> items_;
  std::unordered_map<std::string, Index> firsts_;
};

/// Numbers places as they are met.
class Places {
 public:
  Index number(const Place& place) {
    const auto [known, is_new] = numbers_.try_emplace(place, static_cast<Index>(list_.size()));
    if (is_new) list_.push_back(place);
    return known->second;
  }
  const std::vector<Place>& list() const { return list_; }

 private:
  std::map<Place, Index> numbers_;
  std::vector<Place> list_;
};

/// A place by its number, and a code there.
using Sighting = std::pair<Index, Index>;

struct Group {
  Range moves;
  std::int32_t root = 0;
  /// Sorted. A change of a site from and to other codes than these leaves the group's rates as they are.
  std::vector<Sighting> senses;
};

struct Draft {
  const Outline& outline;
  Tables tables;
  Block block;
  Places places;
  Pool<double> energies;
  std::vector<Effect> effects;
  std::vector<Rating> ratings;
  std::vector<Group> groups[kTiers];
  /// Effect::affected points here.
  Pool<Neighbour> neighbours;
};

/// Fills in the ratings and Tables::cell_energy, and adds to the groups' senses.
void add_ratings(Draft& draft);

/// What the host needs to compute the rates of classes.
struct Outcome {
  Index move = 0;
  Influence influence;

  friend auto operator<=>(const Outcome&, const Outcome&) = default;
};

/// Adds the tables for counts by class and returns the classes' outcomes; or, if the rates are too many,
/// leaves Tables::by_class unset.
std::vector<Outcome> add_classes(Draft& draft);

}  // namespace isobit::surface::events
