#include "isobit/surface/rules/rule_tables.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "isobit/surface/rules/followers.hpp"

namespace isobit::surface {
namespace {

// The terms of a follower on sites that its process has nothing to say about.
std::vector<Term> open_terms(const Process& process, const Follower& follower) {
  std::vector<Term> open = follower.change.terms;
  std::erase_if(open, [&](const Term& term) {
    return std::ranges::count(process.change.terms, term.place, &Term::place) > 0;
  });
  return open;
}

// A follower is untangled if its probe decides it, it is in no chain, and it changes no spectator of its
// process.
std::uint32_t tangled_followers(const Process& process) {
  std::uint32_t tangled = 0;
  for (std::size_t index = 0; index < process.followers.size(); ++index) {
    const Follower& follower = process.followers[index];
    const bool changes_spectator = std::ranges::any_of(process.change.terms, [&](const Term& term) {
      const auto same = std::ranges::find(follower.change.terms, term.place, &Term::place);
      return !term.changes() && same != follower.change.terms.end() && same->changes();
    });
    tangled |= follower.wakes;
    if (open_terms(process, follower).size() > 1 || follower.wakes != 0 || changes_spectator)
      tangled |= 1U << index;
  }
  return tangled;
}

bool is_plain(const Process& process) {
  return process.change.terms.size() <= 2 && tangled_followers(process) == 0 &&
         std::ranges::all_of(process.followers,
                             [](const Follower& follower) { return follower.change.terms.size() <= 2; });
}

class Tables {
 public:
  Tables(const Program& program, int room, const SiteMap& map) : map_(map), room_(room) {
    const auto processes = static_cast<int>(program.processes.size());
    records.resize(std::size_t{1} * map.variants * processes * record::bytes(room));
    for (; variant_ < map.variants * processes; ++variant_) {
      add_record(program.processes[variant_ % processes]);
      tails.resize(std::size_t{1} * (variant_ + 1) * (room + 1));
      add_odds(program.processes[variant_ % processes]);
    }
  }

  std::vector<std::byte> records;
  /// False if a site lies too far away for a Check, so that only its Touch tells of it.
  bool checks_tell = true;
  std::vector<Tail> tails;
  std::vector<Touch> touches;
  std::vector<Odds> odds;
  std::vector<double> factors;

 private:
  Touch touch_of(const Term& term) const {
    return {map_.offset_of(term.place, variant_), term.before | std::uint32_t{term.after} << 8};
  }
  bool is_near(const Term& term) const { return std::abs(touch_of(term).offset) <= Check::kFarthest; }
  Check check_of(const Term& term) const { return {touch_of(term).offset * 256 + term.before}; }

  template <class T>
  void put(int offset, int index, const T& value) {
    std::memcpy(&records[std::size_t{1} * variant_ * record::bytes(room_) + offset + index * sizeof(T)],
                &value, sizeof(T));
  }

  // Adds the Tail as well.
  Step step_of(const Change& change, std::uint32_t ends, std::uint32_t wakes) {
    const std::vector<Term>& terms = change.terms;
    const auto more = static_cast<std::uint32_t>(touches.size() << 8 | (terms.size() - 2));
    tails.push_back({terms.size() > 2 ? more : 0, ends, wakes});
    for (std::size_t index = 2; index < terms.size(); ++index) touches.push_back(touch_of(terms[index]));
    const Touch first = touch_of(terms.front());
    const Touch second = touch_of(terms[terms.size() > 1 ? 1 : 0]);
    return {first.offset, second.offset, first.states | second.states << 16,
            static_cast<std::uint32_t>(change.counter) << 16 | (ends & 0xFFFF)};
  }

  void add_record(const Process& process) {
    const Term& anchor = process.change.terms.front();
    const auto near_or_anchor = [&](const Term& term) {
      checks_tell = checks_tell && is_near(term);
      return is_near(term) ? term : anchor;
    };
    const Term& second = process.change.terms[process.change.terms.size() > 1 ? 1 : 0];
    put(record::kGlance, 0, Glance{check_of(anchor), check_of(near_or_anchor(second))});

    std::uint32_t tangled = tangled_followers(process);
    std::uint32_t probes_changed = 0;
    for (int index = 0; index < room_; ++index) put(record::kProbes, index, Check{});
    for (int index = 0; index < std::ssize(process.followers); ++index) {
      const Follower& follower = process.followers[index];
      if (rules_out(process.change.terms, follower.change.terms)) continue;
      const std::vector<Term> open = open_terms(process, follower);
      const Term probed = open.empty() ? anchor : near_or_anchor(open.front());
      put(record::kProbes, index, check_of(probed));
      if (probed.changes()) probes_changed |= 1U << index;
      if (!open.empty() && !is_near(open.front())) tangled |= 1U << index;
    }
    put(0, 0, step_of(process.change, probes_changed, tangled));
    for (int index = 0; const Follower& follower : process.followers)
      put(record::followers(room_), index++, step_of(follower.change, follower.ends, follower.wakes));
  }

  void add_odds(const Process& process) {
    odds.push_back({process.scale * 0x1p32, process.boltzmann, static_cast<int>(touches.size()),
                    static_cast<int>(process.influences.size()), process.law});
    for (const Influence& influence : process.influences) {
      const auto [row, is_new] =
          rows_.try_emplace(influence.factors, static_cast<std::uint32_t>(factors.size()));
      if (is_new) {
        factors.insert(factors.end(), influence.factors.begin(), influence.factors.end());
        factors.push_back(1);  // a wall's
      }
      touches.push_back({map_.offset_of(influence.place, variant_), row->second});
    }
  }

  SiteMap map_;
  int room_;
  /// The one being laid out.
  int variant_ = 0;
  std::map<std::vector<double>, std::uint32_t> rows_;
};

}  // namespace

RuleTables::RuleTables(const Program& program, int species, const SiteMap& map) {
  for (const Process& process : program.processes) {
    index.followers = std::max(index.followers, static_cast<int>(process.followers.size()));
    const auto first_site = std::ranges::find(process.change.terms, Place{}, &Term::place);
    index.starts |=
        first_site == process.change.terms.end() ? ~0U : 1U << std::min<int>(first_site->before, 31);
    index.has_odds = index.has_odds || !process.influences.empty() ||
                     process.scale * rate_factor(process.law, process.boltzmann) < 1;
  }
  if (std::ranges::all_of(program.processes, is_plain)) {
    index.shape = with_shape((index.followers + 5) / 6 * 6, [](int shape) { return shape; });
    index.followers = std::max(index.followers, index.shape);
  }
  index.record_bytes = record::bytes(index.followers);
  index.alias_shift = 32 - lowest_bit(static_cast<std::uint32_t>(program.alias.size()));
  index.wall = species;
  const Tables tables(program, index.followers, map);
  if (!tables.checks_tell) index.shape = kAnyShape;
  append(tables.records);
  index.alias = append(program.alias);
  index.tails = append(tables.tails);
  index.touches = append(tables.touches);
  if (index.has_odds) {
    index.odds = append(tables.odds);
    index.factors = append(tables.factors);
  }
}

}  // namespace isobit::surface
