#pragma once

#include <cstring>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "isobit/surface/events/compile/expansion.hpp"
#include "isobit/surface/events/kernel/rates.hpp"

// Tables while they are being written.
namespace isobit::surface::events {

inline Index length(Range range) { return range.last - range.first; }

template <class T>
std::span<const T> part(const std::vector<T>& items, Range range) {
  return {items.data() + range.first, length(range)};
}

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
  std::span<const T> at(Range range) const { return part(items_, range); }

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
  Root root;
  /// Both are sorted: what its moves need of their own sites, and what their rates depend on, with
  /// Feeler::fits. A change of a site from and to other codes leaves the group as it is.
  std::vector<Sighting> needs;
  std::vector<std::pair<Sighting, Index>> feelings;
};

struct Draft {
  const Outline& outline;
  Tables tables;
  Block block;
  Places places;
  Pool<double> energies;
  std::vector<Effect> effects;
  std::vector<Rating> ratings;
  Pool<Row> rows;
  std::vector<Branch> branches;
  std::vector<Watch> bystanders;
  std::vector<Twins> twins;
  std::vector<Group> groups[kTiers];
  /// Effect::affected points here.
  Pool<Neighbour> neighbours;
  std::vector<Range> felt;
  Pool<Feeler> feelers;
};

Form add_form(Draft& draft, Expansion expansion);

/// Fills in the ratings and the groups' feelings.
void add_ratings(Draft& draft, const Figures& figures);

/// Lists for each move the groups that need or feel a code which it removes or writes.
void add_affected(Draft& draft);
/// The mean number of timed groups in those lists.
double reach_of(const Draft& draft);

/// Gives a mechanism for a tree its Fields, if those save work.
void add_fields(Draft& draft);

/// What the host needs to compute a rate that holds wherever it occurs.
struct Outcome {
  Index move = 0;
  Influence influence;
  /// Of the one before.
  bool is_twin = false;

  friend auto operator<=>(const Outcome&, const Outcome&) = default;
};

/// Adds the tables for counts by class and returns the classes' outcomes; or, if the rates are too many,
/// leaves Tables::by_class unset.
std::vector<Outcome> add_classes(Draft& draft);

/// Fills in where the arrays of a run lie. Throws InputError if they are too large.
void plot_run(Draft& draft, std::size_t outcomes);

}  // namespace isobit::surface::events
