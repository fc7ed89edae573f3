// Lists the groups that each move affects.
#include <algorithm>
#include <tuple>

#include "isobit/surface/events/compile/draft.hpp"

namespace isobit::surface::events {
namespace {

// A group that needs or feels a code. Those with as many sites lie together, so that jumps are foreseeable.
struct Sensor {
  Index depth = 0;
  Feeler feeler;
  bool needs = false;

  auto order() const { return std::tuple(depth, feeler.place, feeler.group); }
};

// Both lists are in order, and so is the result. It has each group once.
void merge(const std::vector<Sensor>& some, const std::vector<Sensor>& others, std::vector<Sensor>& all) {
  all.clear();
  auto one = some.begin();
  auto other = others.begin();
  while (one != some.end() || other != others.end()) {
    const bool takes_one = other == others.end() || (one != some.end() && one->order() < other->order());
    const Sensor& next = takes_one ? *one++ : *other++;
    if (all.empty() || all.back().order() != next.order()) {
      all.push_back(next);
    } else {
      all.back().feeler.fits |= next.feeler.fits;
      all.back().needs = all.back().needs || next.needs;
    }
  }
}

class Sensors {
 public:
  Sensors(Draft& draft, Tier tier) : draft_(draft) {
    for (Index index = 0; index < draft.groups[tier].size(); ++index) {
      const Group& group = draft.groups[tier][index];
      const auto add = [&](const Sighting& sighting, Index fits, bool needs) {
        const Place& place = draft.places.list()[sighting.first];
        by_site_[{place.site, sighting.second}].emplace_back(
            Sensor{length(group.root.places), {0, index, fits}, needs}, place.cell);
      };
      for (const Sighting& sighting : group.needs) add(sighting, 0, true);
      for (const auto& [sighting, fits] : group.feelings) add(sighting, fits, false);
    }
  }

  const std::vector<Sensor>& of(const Need& need) {
    const auto [found, is_new] = by_need_.try_emplace(need);
    std::vector<Sensor>& sensors = found->second;
    if (!is_new) return sensors;
    for (const auto& [sensor, cell] : by_site_[{need.place.site, need.code}]) {
      sensors.push_back(sensor);
      sensors.back().feeler.place =
          draft_.places.number(draft_.outline.torus.fold({need.place.cell - cell, 0}));
    }
    std::ranges::sort(sensors, {}, &Sensor::order);
    return sensors;
  }

 private:
  Draft& draft_;
  /// By site of the unit cell and code, with the cell of that site as the group sees it.
  std::map<std::pair<int, Index>, std::vector<std::pair<Sensor, Cell>>> by_site_;
  std::map<Need, std::vector<Sensor>> by_need_;
};

// What a move removes and writes. Its reverse has the same.
std::vector<Need> changes_of(const Move& move) {
  std::vector<Need> changes;
  for (std::size_t term = 0; term < move.places.size(); ++term) {
    if (!move.changes(term)) continue;
    for (const Index code : {move.before[term], move.after[term]})
      changes.push_back({move.places[term], code});
  }
  std::ranges::sort(changes);
  return changes;
}

struct Lists {
  Range neighbours;
  Range feelers;
  Index swap = 0;
};

void add_tier(Draft& draft, Tier tier) {
  Sensors sensors(draft, tier);
  std::map<std::vector<Need>, Lists> lists;
  std::vector<Sensor> all;
  std::vector<Sensor> fewer;
  for (std::size_t move = 0; move < draft.effects.size(); ++move) {
    const auto [known, is_new] = lists.try_emplace(changes_of(draft.outline.moves[move]));
    if (is_new) {
      all.clear();
      for (const Need& change : known->first) {
        fewer.swap(all);
        merge(fewer, sensors.of(change), all);
      }
      std::vector<Neighbour> neighbours;
      std::vector<Feeler> feelers;
      for (const Sensor& sensor : all) {
        if (sensor.needs) {
          neighbours.push_back({sensor.feeler.place, sensor.feeler.group});
        } else {
          feelers.push_back(sensor.feeler);
        }
      }
      known->second = {draft.neighbours.add(neighbours), draft.feelers.add(feelers),
                       static_cast<Index>(move)};
    }
    draft.effects[move].affected[tier] = known->second.neighbours;
    draft.effects[move].swap = known->second.swap;
    if (tier == kTimed) draft.felt[move] = known->second.feelers;
  }
}

}  // namespace

void add_affected(Draft& draft) {
  draft.neighbours = {};
  draft.feelers = {};
  draft.felt.resize(draft.effects.size());
  for (const Tier tier : {kTimed, kInstant}) {
    if (!draft.groups[tier].empty()) add_tier(draft, tier);
  }
}

double reach_of(const Draft& draft) {
  double groups = 0;
  for (std::size_t move = 0; move < draft.effects.size(); ++move)
    groups += length(draft.effects[move].affected[kTimed]) + length(draft.felt[move]);
  return groups / std::max(1.0, static_cast<double>(draft.effects.size()));
}

}  // namespace isobit::surface::events
