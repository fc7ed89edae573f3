// Goes through all surroundings of each group, and sorts them into classes.
#include <algorithm>
#include <set>

#include "isobit/compute/extent.hpp"
#include "isobit/surface/events/compile/draft.hpp"

namespace isobit::surface::events {
namespace {

// Both limits decide which way of choosing a case gets, and so they are part of its result.
constexpr double kMostKeys = 1 << 17;
constexpr std::size_t kMostClasses = 256;
constexpr Index kMostCodes = 256;

class Classifier {
 public:
  explicit Classifier(Draft& draft) : draft_(draft), outline_(draft.outline) {}

  std::vector<Outcome> write() {
    if (!lay_out_keys() || !classify(kTimed) || !classify(kInstant)) return {};
    Tables& tables = draft_.tables;
    tables.by_class = 1;
    std::vector<Update> updates;
    for (const Tier tier : {kTimed, kInstant}) {
      add_updates(tier, updates);
      tables.tiers[tier].classes = class_moves_[tier].size();
      tables.tiers[tier].class_rows = pieces<Index>(class_moves_[tier].size(), kFan);
      tables.tiers[tier].class_moves = draft_.block.add(class_moves_[tier]);
      tables.tiers[tier].keys = draft_.block.add(keys_[tier]);
    }
    std::vector<Index> moves(outcomes_.size());
    std::ranges::transform(outcomes_, moves.begin(), &Outcome::move);
    tables.outcome_moves = draft_.block.add(moves);
    tables.updates = draft_.block.add(updates);
    tables.digits = draft_.block.add(digits_);
    tables.classes = draft_.block.add(classes_);
    return outcomes_;
  }

 private:
  Index radix(int site) const { return outline_.alphabet.wall(site) + (outline_.has_walls ? 1 : 0); }
  Index radix(const Digit& digit) const { return radix(draft_.places.list()[digit.place].site); }

  bool lay_out_keys() {
    for (int site = 0; site < outline_.alphabet.sites(); ++site) {
      if (radix(site) > kMostCodes) return false;
    }
    double keys = 0;
    for (const Tier tier : {kTimed, kInstant}) {
      for (const Group& group : draft_.groups[tier]) {
        const auto first = static_cast<Index>(digits_.size());
        double stride = 1;
        std::set<Index> places;
        for (const auto& [place, code] : group.needs) places.insert(place);
        for (const auto& [sighting, fits] : group.feelings) places.insert(sighting.first);
        for (const Index place : places) {
          digits_.push_back({place, static_cast<Index>(stride)});
          stride *= radix(digits_.back());
          if (keys + stride > kMostKeys) return false;
        }
        keys_[tier].push_back({{first, static_cast<Index>(digits_.size())}, static_cast<Index>(keys)});
        keys += stride;
      }
    }
    return true;
  }

  bool classify(Tier tier) {
    const Raters raters(draft_.block.with(draft_.tables).data(), draft_.energies.items().data());
    std::vector<Index> codes(draft_.places.list().size());
    const auto read = [&](Index place) { return codes[place]; };
    // Counts through the codes of the digits, and returns false when they are all 0 again.
    const auto turn = [&](const Key& key) {
      return std::ranges::any_of(part(digits_, key.digits), [&](const Digit& digit) {
        codes[digit.place] = (codes[digit.place] + 1) % radix(digit);
        return codes[digit.place] != 0;
      });
    };
    std::map<std::vector<Outcome>, std::size_t> known{{{}, 0}};
    class_moves_[tier].emplace_back();
    std::vector<Outcome> outcomes;
    for (std::size_t group = 0; group < keys_[tier].size(); ++group) {
      do {
        outcomes.clear();
        const Index fit = raters.fit(draft_.groups[tier][group].root, read);
        for (Index twin = 0; twin < draft_.twins[fit].count; ++twin) {
          const Index move = fit - 1 + twin;
          outcomes.push_back({move, raters.influence(raters.rating(move), read), twin > 0});
        }
        const auto [found, is_new] = known.try_emplace(outcomes, known.size());
        if (known.size() > kMostClasses) return false;
        classes_.push_back(static_cast<std::uint8_t>(found->second));
        if (!is_new) continue;
        const auto first = static_cast<Index>(outcomes_.size());
        outcomes_.insert(outcomes_.end(), outcomes.begin(), outcomes.end());
        class_moves_[tier].push_back({{first, static_cast<Index>(outcomes_.size())}, outcomes[0].move});
      } while (turn(keys_[tier][group]));
    }
    return true;
  }

  // For a group whose cell begins at `origin`. The digits that the move does not know are left in `unknown`.
  Update update_of(const Move& move, Index origin, const Key& key, std::vector<Digit>& unknown) {
    Update update{origin, key.base, key.base};
    const Cell cell = draft_.places.list()[origin].cell;
    for (const Digit& digit : part(digits_, key.digits)) {
      const Place place = outline_.torus.fold(draft_.places.list()[digit.place].moved(cell));
      const std::size_t own = std::ranges::find(move.places, place) - move.places.begin();
      if (own == move.places.size()) {
        unknown.push_back({draft_.places.number(place), digit.stride});
        continue;
      }
      update.old_base += move.before[own] * digit.stride;
      update.new_base += move.after[own] * digit.stride;
    }
    return update;
  }

  void add_updates(Tier tier, std::vector<Update>& updates) {
    const std::size_t first = updates.size();
    std::vector<std::vector<Digit>> unknown;
    Index& width = draft_.tables.tiers[tier].width = 1;
    for (std::size_t move = 0; move < outline_.moves.size(); ++move) {
      Range& affected = draft_.effects[move].affected[tier];
      const auto start = static_cast<Index>(updates.size());
      const auto add = [&](Index place, Index group) {
        updates.push_back(update_of(outline_.moves[move], place, keys_[tier][group], unknown.emplace_back()));
        width = std::max<Index>(width, unknown.back().size());
      };
      for (const Neighbour& neighbour : draft_.neighbours.at(affected)) add(neighbour.place, neighbour.group);
      for (const Feeler& feeler : draft_.feelers.at(tier == kTimed ? draft_.felt[move] : Range{}))
        add(feeler.place, feeler.group);
      affected = {start, static_cast<Index>(updates.size())};
    }
    // All get as many digits, so that the loop over them is foreseeable. Those added have the stride 0.
    for (std::size_t index = 0; index < unknown.size(); ++index) {
      unknown[index].resize(width);
      updates[first + index].digit = unknown[index][0];
      updates[first + index].first_digit = digits_.size();
      digits_.insert(digits_.end(), unknown[index].begin() + 1, unknown[index].end());
    }
  }

  Draft& draft_;
  const Outline& outline_;
  std::vector<Key> keys_[kTiers];
  std::vector<ClassMoves> class_moves_[kTiers];
  std::vector<Digit> digits_;
  std::vector<std::uint8_t> classes_;
  std::vector<Outcome> outcomes_;
};

}  // namespace

std::vector<Outcome> add_classes(Draft& draft) { return Classifier(draft).write(); }

}  // namespace isobit::surface::events
