// Writes the energy that each move's rate follows as a function of the sites around it.
#include <algorithm>

#include "isobit/surface/events/compile/draft.hpp"

namespace isobit::surface::events {
namespace {

// A sum of products, by the number of their needs.
struct Expansion {
  double constant = 0;
  std::map<Need, double> singles;
  std::map<std::vector<Need>, double> multiples;

  void add(std::vector<Need>& needs, double energy) {
    if (needs.empty()) {
      constant += energy;
    } else if (needs.size() == 1) {
      singles[needs[0]] += energy;
    } else {
      // Molecules are rarer than empty sites, so they end a walk sooner.
      std::ranges::sort(needs, {}, [](const Need& need) { return std::pair(need.code == kEmpty, need); });
      multiples[needs] += energy;
    }
  }
};

class RatingWriter {
 public:
  explicit RatingWriter(Draft& draft) : draft_(draft), outline_(draft.outline) {
    for (const Product& figure : outline_.figures) {
      for (const Need& need : figure.needs)
        uses_[{need.place.site, need.code}].emplace_back(&figure, need.place.cell);
    }
  }

  void write() {
    draft_.ratings.resize(outline_.moves.size());
    for (std::vector<Group>& groups : draft_.groups) {
      for (Group& group : groups) {
        for (Index move = group.moves.first; move < group.moves.last; ++move) rate(move, group.senses);
        std::ranges::sort(group.senses);
        group.senses.erase(std::unique(group.senses.begin(), group.senses.end()), group.senses.end());
      }
    }
    Expansion whole;
    for (Product figure : outline_.figures) whole.add(figure.needs, figure.energy);
    std::vector<Sighting> unused;
    Tables& tables = draft_.tables;
    tables.cell_energy = form_of(whole, unused);
    tables.rows = draft_.block.add(rows_.items());
    tables.branches = draft_.block.add(branches_);
    tables.bystanders = draft_.block.add(bystanders_);
    tables.ratings = draft_.block.add(draft_.ratings);
  }

 private:
  using Multiple = std::map<std::vector<Need>, double>::const_iterator;

  void rate(Index index, std::vector<Sighting>& senses) {
    const Move& move = outline_.moves[index];
    Expansion expansion;
    if (move.follows != Move::Follows::kNone) add_figures(move, move.before, -1, expansion);
    if (move.follows == Move::Follows::kChange) add_figures(move, move.after, 1, expansion);
    Rating& rating = draft_.ratings[index];
    rating.form = form_of(expansion, senses);
    rating.own_energy = energy_index(expansion.constant);
    rating.kinetics = move.kinetics;
    const Move* next = index + 1 < outline_.moves.size() ? &move + 1 : nullptr;
    const bool has_twin = next != nullptr && next->tier == move.tier && next->places == move.places &&
                          next->before == move.before;
    rating.has_twin = has_twin ? 1 : 0;
    rating.bystanders.first = bystanders_.size();
    for (const auto& [need, stride] : move.bystanders) {
      bystanders_.push_back({draft_.places.number(need.place), need.code, stride});
      senses.emplace_back(bystanders_.back().place, need.code);
    }
    rating.bystanders.last = bystanders_.size();
  }

  // Adds each figure that includes a changing site while the move's sites hold `codes`.
  void add_figures(const Move& move, const std::vector<Index>& codes, double sign, Expansion& expansion) {
    std::vector<Need> outside;
    for (std::size_t term = 0; term < codes.size(); ++term) {
      const auto uses = uses_.find({move.places[term].site, codes[term]});
      if (move.before[term] == move.after[term] || uses == uses_.end()) continue;
      for (const auto& [figure, cell] : uses->second) {
        outside.clear();
        const bool counts = std::ranges::all_of(figure->needs, [&, cell = cell](const Need& need) {
          const Place place = outline_.torus.fold(need.place.moved(move.places[term].cell - cell));
          const std::size_t own = std::ranges::find(move.places, place) - move.places.begin();
          if (own == codes.size()) outside.push_back({place, need.code});
          // A figure on several changing sites counts at the first.
          return own == codes.size() ||
                 (codes[own] == need.code && (own >= term || move.before[own] == move.after[own]));
        });
        if (counts) expansion.add(outside, sign * figure->energy);
      }
    }
  }

  Form form_of(Expansion& expansion, std::vector<Sighting>& senses) {
    std::vector<Row> rows;
    for (auto single = expansion.singles.begin(); single != expansion.singles.end();) {
      const Place place = single->first.place;
      std::vector<double> energies(outline_.alphabet.wall(place.site) + 1);
      for (; single != expansion.singles.end() && single->first.place == place; ++single)
        energies[single->first.code] = single->second;
      if (std::ranges::all_of(energies, [](double energy) { return energy == 0; })) continue;
      rows.push_back({draft_.places.number(place), draft_.energies.add(energies).first});
      for (Index code = 0; code < energies.size(); ++code) {
        if (energies[code] != 0) senses.emplace_back(rows.back().place, code);
      }
    }
    std::erase_if(expansion.multiples, [](const auto& multiple) { return multiple.second == 0; });
    const auto first = static_cast<Index>(branches_.size());
    add_branches(expansion.multiples.begin(), expansion.multiples.end(), 0, senses);
    return {rows_.add(rows), {first, static_cast<Index>(branches_.size())}};
  }

  // The products agree in their needs below `depth`.
  void add_branches(Multiple first, Multiple last, std::size_t depth, std::vector<Sighting>& senses) {
    while (first != last) {
      const Need need = first->first[depth];
      const double energy = first->first.size() == depth + 1 ? (first++)->second : 0;
      const auto end =
          std::find_if(first, last, [&](const auto& other) { return other.first[depth] != need; });
      const std::size_t index = branches_.size();
      branches_.push_back({draft_.places.number(need.place), need.code, 0, energy_index(energy)});
      senses.emplace_back(branches_.back().place, need.code);
      add_branches(first, end, depth + 1, senses);
      branches_[index].skip = branches_.size();
      first = end;
    }
  }

  Index energy_index(double energy) { return draft_.energies.add({&energy, 1}).first; }

  Draft& draft_;
  const Outline& outline_;
  /// By site of the unit cell and code: the figures that need it, and in which of their cells.
  std::map<std::pair<int, Index>, std::vector<std::pair<const Product*, Cell>>> uses_;
  Pool<Row> rows_;
  std::vector<Branch> branches_;
  std::vector<Watch> bystanders_;
};

}  // namespace

void add_ratings(Draft& draft) { RatingWriter(draft).write(); }

}  // namespace isobit::surface::events
