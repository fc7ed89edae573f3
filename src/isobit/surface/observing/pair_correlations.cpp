#include "isobit/surface/observing/pair_correlations.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

#include "isobit/io/archive.hpp"
#include "isobit/surface/observing/surveys.hpp"

namespace isobit::surface {
namespace {

// A NaN where there is nothing to divide by, such as a pair of which one species is absent.
double ratio(double part, double whole) {
  return whole > 0 ? part / whole : std::numeric_limits<double>::quiet_NaN();
}

std::vector<double> shares_of(const std::vector<std::int64_t>& counts) {
  const auto total = static_cast<double>(std::accumulate(counts.begin(), counts.end(), std::int64_t{0}));
  std::vector<double> shares(counts.size());
  std::ranges::transform(counts, shares.begin(),
                         [&](std::int64_t count) { return ratio(static_cast<double>(count), total); });
  return shares;
}

void add(std::vector<std::int64_t>& total, const std::vector<std::int64_t>& more) {
  total.resize(more.size());
  std::ranges::transform(total, more, total.begin(), std::plus{});
}

}  // namespace

PairCorrelations::PairCorrelations(const Model& model, int shells) : model_(model) {
  if (shells == 0) return;
  const Lattice& lattice = model.lattice;
  const double farthest = lattice.shell_distance(shells);
  for (int site = 0; site < lattice.sites_per_cell(); ++site) {
    for (const Place& other : lattice.places_near(site, farthest)) {
      // Each pair of sites is counted from one of its ends.
      if (Place{{}, site} < other) offsets_.push_back({site, other, lattice.distance({{}, site}, other)});
    }
  }
  std::ranges::sort(offsets_, {}, [](const Offset& offset) {
    return std::tie(offset.distance, offset.site, offset.other);
  });
}

void PairCorrelations::sample(const Portion& portion, const Device& host) {
  int reach = 0;
  for (const Offset& offset : offsets_)
    reach = std::max(reach, std::abs(offset.other.cell[portion.share().axis()]));
  portion.with_margin(reach, [&](const Portion& wide) {
    for (Offset& offset : offsets_)
      add(offset.counts, count_pairs(wide, model_.species_count(), offset.site, offset.other, host));
  });
}

void PairCorrelations::keep(Archive archive) {
  for (std::size_t index = 0; index < offsets_.size(); ++index)
    archive.keep(std::to_string(index), offsets_[index].counts);
}

void PairCorrelations::record(Recorder& recorder) const {
  if (offsets_.empty()) return;
  const Dimension pair{"pair", std::ssize(offsets_)};
  const int species = model_.species_count();
  recorder.coordinate("other_species", model_.species);
  for (const Offset& offset : offsets_) {
    const Vector step = model_.lattice.position(offset.other) - model_.lattice.position({{}, offset.site});
    recorder.array({"pair_offset", {pair, {"xyz", 3}}, "", "from the first site of a pair to the other"},
                   step);
    recorder.array({"pair_site", {pair}, "", "the first site's number in the unit cell"},
                   std::span<const int>(&offset.site, 1));
    recorder.array({"pair_probability",
                    {pair, {"species", species}, {"other_species", species}},
                    "1",
                    "share of pairs whose first and other site hold two species"},
                   shares_of(offset.counts));
  }
  record_by_distance(recorder);
}

void PairCorrelations::record_by_distance(Recorder& recorder) const {
  const int species = model_.species_count();
  std::vector<double> distances;
  std::vector<std::string> firsts;
  std::vector<std::string> others;
  std::vector<double> probabilities;
  std::vector<double> correlations;
  for (auto offset = offsets_.begin(); offset != offsets_.end();) {
    const double distance = offset->distance;
    std::vector<std::int64_t> counts;
    for (; offset != offsets_.end() && offset->distance < distance + model_.lattice.tolerance(); ++offset)
      add(counts, offset->counts);
    const std::vector<double> shares = shares_of(counts);
    const auto either_way = [&](int a, int b) {
      return (shares[a * species + b] + shares[b * species + a]) / 2;
    };
    std::vector<double> singles(species);
    for (int index = 0; index < species * species; ++index)
      singles[index / species] += either_way(index / species, index % species);
    for (int a = 0; a < species; ++a) {
      for (int b = a; b < species; ++b) {
        distances.push_back(distance);
        firsts.push_back(model_.species[a]);
        others.push_back(model_.species[b]);
        probabilities.push_back(either_way(a, b));
        correlations.push_back(ratio(either_way(a, b), singles[a] * singles[b]));
      }
    }
  }
  recorder.table("pairs", {{"distance", distances},
                           {"species", firsts},
                           {"other_species", others},
                           {"probability", probabilities},
                           {"correlation", correlations}});
}

}  // namespace isobit::surface
