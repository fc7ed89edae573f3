#include "isobit/surface/model/pattern.hpp"

#include <algorithm>

namespace isobit::surface {

Placer::Placer(Model& model) : model_(&model), fitter_(model.lattice) {
  for (Pose pose = 1; pose < std::ssize(model.stances); ++pose) poses_[model.stances[pose]] = pose;
}

Pose Placer::pose_of(const Molecule& molecule, int site, const std::vector<Place>& places) {
  if (molecule.sites.size() == 1) return kWhole;
  Stance stance{.state = molecule.state};
  for (const int foot : molecule.sites) stance.feet.push_back(places[foot].moved(Cell{} - places[site].cell));
  if (model_->symmetric[molecule.state]) std::ranges::sort(stance.feet);
  stance.foot =
      static_cast<int>(std::ranges::find(stance.feet, Place{{}, places[site].site}) - stance.feet.begin());
  const auto [known, is_new] = poses_.try_emplace(stance, static_cast<Pose>(model_->stances.size()));
  if (is_new) model_->stances.push_back(std::move(stance));
  return known->second;
}

std::vector<Term> Placer::terms_at(const Pattern& pattern, const std::vector<Place>& places) {
  constexpr int kUnused = -1;
  std::vector<Term> terms(places.size(), {{{}, kUnused}});
  for (const Molecule& molecule : pattern.before) {
    for (const int site : molecule.sites)
      terms[site] = {
          .place = places[site], .before = molecule.state, .pose_before = pose_of(molecule, site, places)};
  }
  for (const Molecule& molecule : pattern.after) {
    for (const int site : molecule.sites) {
      terms[site].after = molecule.state;
      terms[site].pose_after = pose_of(molecule, site, places);
    }
  }
  std::erase_if(terms, [](const Term& term) { return term.place.site == kUnused; });
  return terms;
}

std::optional<std::vector<Placement>> Placer::placements_of(const Pattern& pattern) {
  std::vector<Placement> placements;
  std::map<std::vector<Term>, std::size_t> numbers;
  const bool is_whole = fitter_.for_each_layout(pattern.shape, [&](const std::vector<Place>& places) {
    const std::vector<Term> terms = terms_at(pattern, places);
    const auto changing = std::ranges::find_if(terms, &Term::changes);
    const Term& anchor = changing == terms.end() ? terms[0] : *changing;
    const auto rank =
        static_cast<int>(std::ranges::count_if(terms, [&](const Term& term) { return term < anchor; }));
    const auto [known, is_new] = numbers.try_emplace(normal_form(terms), placements.size());
    if (is_new) placements.push_back({.terms = known->first, .weight = 0});
    Placement& placement = placements[known->second];
    ++placement.weight;
    if (std::ranges::count(placement.anchors, rank) == 0) placement.anchors.push_back(rank);
  });
  if (!is_whole) return std::nullopt;
  return placements;
}

std::vector<Term> seen_from(std::vector<Term> terms, Cell cell) {
  for (Term& term : terms) term.place.cell = term.place.cell - cell;
  return terms;
}

std::vector<Term> normal_form(std::vector<Term> terms) {
  std::ranges::sort(terms);
  const Cell first = terms[0].place.cell;
  return seen_from(std::move(terms), first);
}

std::vector<Term> reversed(std::vector<Term> terms) {
  for (Term& term : terms) {
    std::swap(term.before, term.after);
    std::swap(term.pose_before, term.pose_after);
  }
  return terms;
}

bool meets_itself(const std::vector<Term>& terms, const Lattice& lattice) {
  for (std::size_t second = 1; second < terms.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      if (lattice.is_one_site(terms[first].place, terms[second].place)) return true;
    }
  }
  return false;
}

}  // namespace isobit::surface
