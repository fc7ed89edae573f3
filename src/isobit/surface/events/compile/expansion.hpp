#pragma once

#include <map>
#include <span>
#include <vector>

#include "isobit/surface/events/compile/outline.hpp"

// Energies as functions of the sites around a move.
namespace isobit::surface::events {

/// A sum of products, by the number of their needs.
struct Expansion {
  double constant = 0;
  /// By code, as far as the last that has an energy.
  std::map<Place, std::vector<double>> singles;
  std::map<std::vector<Need>, double> multiples;

  /// Reorders `needs`.
  void add(std::vector<Need>& needs, double energy);
};

/// A move's own sites, before it or after it.
struct Side {
  const Move& move;
  const std::vector<Index>& codes;
  /// In the change of energy.
  double sign;

  static Side before(const Move& move) { return {move, move.before, -1}; }
  static Side after(const Move& move) { return {move, move.after, 1}; }

  /// A figure on several changing sites is counted at the first. This says whether one that has the site
  /// `own` may be counted at `first`.
  bool counts(std::size_t own, std::size_t first) const { return own >= first || !move.changes(own); }
  /// Whether its sites meet `needs`, so counted. The needs of other sites are left in `outside`.
  bool meets(std::span<const Need> needs, std::size_t first, std::vector<Need>& outside) const;
};

/// The figures of a lattice, found by any of their sites.
class Figures {
 public:
  Figures(const Torus& torus, std::vector<Product> products);
  Figures(const Figures&) = delete;
  Figures& operator=(const Figures&) = delete;

  const std::vector<Product>& products() const { return products_; }

  /// Calls `visit(energy, other needs)` for each figure that has `need`.
  template <class Visit>
  void for_each_with(const Need& need, const Visit& visit) const {
    for_each_of(uses_of(need).all, need, visit);
  }

  /// Calls `visit(term, energy, other needs)` for each figure that has the code of a changing site.
  template <class Visit>
  void for_each_touching(const Side& side, const Visit& visit) const {
    for (std::size_t term = 0; term < side.codes.size(); ++term) {
      if (!side.move.changes(term)) continue;
      for_each_with(
          {side.move.places[term], side.codes[term]},
          [&](double energy, std::vector<Need>& others) { visit(term, side.sign * energy, others); });
    }
  }

  /// The energy that a move's rate follows.
  Expansion followed_by(const Move& move) const;

 private:
  /// A figure, and one of its needs.
  using Use = std::pair<const Product*, const Need*>;

  /// Of a code on a site of cell 0.
  struct Uses {
    std::vector<Use> all;
    /// Pairs are by far the most, so they are also gathered by their other site, and the rest listed apart.
    Expansion pairs;
    std::vector<Use> rest;
  };

  const Uses& uses_of(const Need& need) const;

  template <class Visit>
  void for_each_of(const std::vector<Use>& uses, const Need& need, const Visit& visit) const {
    std::vector<Need> others;
    for (const auto& [figure, own] : uses) {
      others.clear();
      for (const Need& other : figure->needs) {
        if (&other != own)
          others.push_back({torus_.fold(other.place.moved(need.place.cell - own->place.cell)), other.code});
      }
      visit(figure->energy, others);
    }
  }

  void add_pairs(const Side& side, std::size_t term, Expansion& expansion) const;

  Torus torus_;
  std::vector<Product> products_;
  /// By site of the unit cell and code.
  std::map<std::pair<int, Index>, Uses> uses_;
};

/// The sides whose energy a move's rate follows.
std::vector<Side> sides_followed(const Move& move);

}  // namespace isobit::surface::events
