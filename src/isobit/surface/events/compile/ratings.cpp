// Writes what each move's rate depends on.
#include <algorithm>

#include "isobit/surface/events/compile/draft.hpp"

namespace isobit::surface::events {
namespace {

using Multiple = std::map<std::vector<Need>, double>::const_iterator;

// The products agree in their needs below `depth`.
void add_branches(Draft& draft, Multiple first, Multiple last, std::size_t depth) {
  while (first != last) {
    const Need need = first->first[depth];
    const double energy = first->first.size() == depth + 1 ? (first++)->second : 0;
    const auto end = std::find_if(first, last, [&](const auto& other) { return other.first[depth] != need; });
    const std::size_t index = draft.branches.size();
    draft.branches.push_back(
        {draft.places.number(need.place), need.code, 0, draft.energies.add({&energy, 1}).first});
    add_branches(draft, first, end, depth + 1);
    draft.branches[index].skip = draft.branches.size();
    first = end;
  }
}

Rating rating_of(Draft& draft, const Figures& figures, const Move& move) {
  Rating rating{.form = add_form(draft, figures.followed_by(move)), .kinetics = move.kinetics};
  rating.bystanders.first = draft.bystanders.size();
  for (const auto& [need, stride] : move.bystanders)
    draft.bystanders.push_back({draft.places.number(need.place), need.code, stride});
  rating.bystanders.last = draft.bystanders.size();
  return rating;
}

// Feeler::fits, by the number of a place and then by code.
class Feelings {
 public:
  explicit Feelings(const Draft& draft) : draft_(draft) {}

  void add(const Rating& rating, Index bit) {
    for (const Row& row : draft_.rows.at(rating.form.rows)) {
      std::vector<Index>& fits = at(row.place);
      const double* energies = &draft_.energies.items()[row.first];
      for (std::size_t code = 0; code < fits.size(); ++code) fits[code] |= energies[code] != 0 ? bit : 0;
    }
    for (const Branch& branch : part(draft_.branches, rating.form.branches))
      at(branch.place)[branch.code] |= bit;
    for (const Watch& watch : part(draft_.bystanders, rating.bystanders)) at(watch.place)[watch.code] |= bit;
  }

  std::vector<std::pair<Sighting, Index>> list() const {
    std::vector<std::pair<Sighting, Index>> all;
    for (const auto& [place, fits] : fits_) {
      for (Index code = 0; code < fits.size(); ++code) {
        if (fits[code] != 0) all.emplace_back(Sighting{place, code}, fits[code]);
      }
    }
    return all;
  }

 private:
  std::vector<Index>& at(Index place) {
    return fits_.try_emplace(place, draft_.outline.alphabet.wall(draft_.places.list()[place].site))
        .first->second;
  }

  const Draft& draft_;
  std::map<Index, std::vector<Index>> fits_;
};

void rate_group(Draft& draft, const Figures& figures, Group& group) {
  Feelings feelings(draft);
  for (Index move = group.moves.first; move < group.moves.last;) {
    const Index fit = move + 1;
    for (Index twin = 0; twin < draft.twins[fit].count; ++twin, ++move) {
      draft.ratings[move] = rating_of(draft, figures, draft.outline.moves[move]);
      feelings.add(draft.ratings[move], Feeler::bit_of(fit));
    }
  }
  group.feelings = feelings.list();
}

}  // namespace

Form add_form(Draft& draft, Expansion expansion) {
  std::vector<Row> rows;
  for (auto& [place, energies] : expansion.singles) {
    energies.resize(draft.outline.alphabet.wall(place.site) + 1);
    if (std::ranges::any_of(energies, [](double energy) { return energy != 0; }))
      rows.push_back({draft.places.number(place), draft.energies.add(energies).first});
  }
  std::erase_if(expansion.multiples, [](const auto& multiple) { return multiple.second == 0; });
  const auto first = static_cast<Index>(draft.branches.size());
  add_branches(draft, expansion.multiples.begin(), expansion.multiples.end(), 0);
  return {draft.rows.add(rows),
          {first, static_cast<Index>(draft.branches.size())},
          draft.energies.add({&expansion.constant, 1}).first};
}

void add_ratings(Draft& draft, const Figures& figures) {
  draft.ratings.resize(draft.outline.moves.size());
  for (std::vector<Group>& groups : draft.groups) {
    for (Group& group : groups) rate_group(draft, figures, group);
  }
}

}  // namespace isobit::surface::events
