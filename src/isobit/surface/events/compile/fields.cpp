// Rewrites the ratings so that they read fields, where that saves work.
#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "isobit/surface/events/compile/draft.hpp"

namespace isobit::surface::events {
namespace {

// The figures with energies so rounded that no sum which the engine forms has an error. There are none if
// that would change one of them by 1e-9 of itself, as beside a huge energy that stands for an exclusion.
std::optional<std::vector<Product>> exact_figures(const Outline& outline) {
  std::vector<double> at_site(outline.alphabet.sites());
  for (const Product& figure : outline.figures) {
    for (const Need& need : figure.needs) at_site[need.place.site] += std::abs(figure.energy);
  }
  std::size_t sites = 1;
  for (const Move& move : outline.moves) sites = std::max(sites, move.places.size());
  // Each site of a move enters with two fields, with their correction and with the figures themselves.
  const double largest_sum = 6.0 * static_cast<double>(sites) * std::ranges::max(at_site);
  if (!std::isnormal(largest_sum)) return {};
  const double quantum = std::ldexp(1.0, std::ilogb(largest_sum) - 52);
  std::vector<Product> figures = outline.figures;
  for (Product& figure : figures) {
    if (!std::isnormal(quantum) || std::abs(figure.energy) < 5e8 * quantum) return {};
    figure.energy = std::round(figure.energy / quantum) * quantum;
  }
  return figures;
}

// In rows of a Form, for the mean move. The constants decide how a case is run, and so are part of its
// result.
bool saves_work(const Draft& draft, const Figures& figures) {
  constexpr double kRatedShare = 0.15;
  constexpr double kProbeCost = 5;
  constexpr double kRippleCost = 1.5;
  constexpr double kLeastGain = 35;
  const auto moves = static_cast<double>(draft.ratings.size());
  double terms = 0;
  for (const Rating& rating : draft.ratings) terms += length(rating.form.rows) + length(rating.form.branches);
  const double saved = kRatedShare * reach_of(draft) * (terms / moves - kProbeCost) - kLeastGain;
  double ripples = 0;
  for (const Move& move : draft.outline.moves) {
    if (kRippleCost * ripples / moves >= saved) return false;
    for (const Side& side : {Side::before(move), Side::after(move)}) {
      figures.for_each_touching(side, [&](std::size_t, double, std::span<const Need> others) {
        ripples += static_cast<double>(others.size());
      });
    }
  }
  return kRippleCost * ripples / moves < saved;
}

class FieldWriter {
 public:
  FieldWriter(Draft& draft, const Figures& figures) : draft_(draft), figures_(figures) {
    std::vector<Index> counts(draft.outline.alphabet.sites());
    for (const Product& figure : figures.products()) {
      for (const Need& need : figure.needs) {
        if (figure.needs.size() > 1 &&
            slots_.try_emplace({need.place.site, need.code}, counts[need.place.site] + 1).second)
          ++counts[need.place.site];
      }
    }
    most_slots_ = 1 + std::ranges::max(counts);
  }

  double bytes() const {
    const Cell& size = draft_.outline.torus.size;
    return static_cast<double>(most_slots_ * sizeof(double)) * draft_.outline.alphabet.sites() * size[0] *
           size[1] * size[2];
  }

  void write() {
    FieldTables& tables = draft_.tables.fields;
    tables.slots = most_slots_;
    std::vector<Range> ripples_by_move;
    for (std::size_t move = 0; move < draft_.ratings.size(); ++move) {
      rewrite(draft_.outline.moves[move], draft_.ratings[move]);
      ripples_by_move.push_back(add_ripples(ripples_of(draft_.outline.moves[move])));
    }
    tables.whole = add_ripples(whole_fields());
    tables.probes = draft_.block.add(probes_.items());
    tables.ripples = draft_.block.add(ripples_.items());
    tables.ripples_by_move = draft_.block.add(ripples_by_move);
  }

 private:
  using Changes = std::map<Need, Expansion>;

  Index slot(int site, Index code) const {
    const auto found = slots_.find({site, code});
    return found == slots_.end() ? 0 : found->second;
  }

  // The fields hold for the lattice before the move, so figures on several of its sites need a correction.
  void rewrite(const Move& move, Rating& rating) {
    if (length(rating.form.rows) + length(rating.form.branches) == 0) return;
    Expansion rest = figures_.followed_by(move);
    for (const Side& side : sides_followed(move)) {
      figures_.for_each_touching(side, [&](std::size_t, double energy, std::span<const Need> others) {
        if (!others.empty() && Side::before(move).meets(others, 0, outside_)) rest.add(outside_, -energy);
      });
    }
    std::vector<Probe> probes;
    for (std::size_t term = 0; term < move.places.size(); ++term) {
      const int site = move.places[term].site;
      const Probe probe{draft_.places.number(move.places[term]), slot(site, move.before[term]),
                        move.follows == Move::Follows::kChange ? slot(site, move.after[term]) : 0};
      if (move.changes(term) && probe.before != probe.after) probes.push_back(probe);
    }
    rating.form = add_form(draft_, std::move(rest));
    rating.probes = probes_.add(probes);
  }

  Changes ripples_of(const Move& move) {
    Changes changes;
    for (const Side& side : {Side::before(move), Side::after(move)}) {
      figures_.for_each_touching(side, [&](std::size_t term, double energy, std::vector<Need>& others) {
        for (std::size_t target = 0; target < others.size(); ++target) {
          std::swap(others[0], others[target]);
          if (side.meets(std::span(others).subspan(1), term, outside_))
            changes[others[0]].add(outside_, energy);
        }
      });
    }
    return changes;
  }

  Changes whole_fields() const {
    Changes fields;
    for (const auto& [key, slot] : slots_) {
      const Need need{{.site = key.first}, key.second};
      figures_.for_each_with(need, [&](double energy, std::vector<Need>& others) {
        if (!others.empty()) fields[need].add(others, energy);
      });
    }
    return fields;
  }

  Range add_ripples(const Changes& changes) {
    std::vector<Ripple> ripples;
    for (const auto& [need, change] : changes) {
      const Form form = add_form(draft_, change);
      if (change.constant != 0 || length(form.rows) + length(form.branches) > 0)
        ripples.push_back({form, draft_.places.number(need.place), slot(need.place.site, need.code)});
    }
    // Like ones together, so that jumps are foreseeable.
    std::ranges::sort(ripples, {}, [](const Ripple& ripple) {
      return std::tuple(length(ripple.form.rows), ripple.place, ripple.slot);
    });
    return ripples_.add(ripples);
  }

  Draft& draft_;
  const Figures& figures_;
  /// By site of the unit cell and code.
  std::map<std::pair<int, Index>, Index> slots_;
  Index most_slots_ = 0;
  Pool<Probe> probes_;
  Pool<Ripple> ripples_;
  std::vector<Need> outside_;
};

}  // namespace

void add_fields(Draft& draft) {
  if (draft.ratings.empty() || draft.outline.figures.empty()) return;
  std::optional<std::vector<Product>> products = exact_figures(draft.outline);
  if (!products) return;
  const Figures figures(draft.outline.torus, std::move(*products));
  FieldWriter writer(draft, figures);
  constexpr double kMostBytes = 0x1p30;
  if (writer.bytes() > kMostBytes || !saves_work(draft, figures)) return;
  // Other terms cancel now, so the groups may feel other sites.
  add_ratings(draft, figures);
  add_affected(draft);
  writer.write();
}

}  // namespace isobit::surface::events
