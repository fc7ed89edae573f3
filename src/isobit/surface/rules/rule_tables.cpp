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
  Tables(const Program& program, int room, const Cell& strides) : strides_(strides) {
    for (const Process& process : program.processes) {
      steps.push_back(step_of(process.change));
      add_glance(steps.back());
      add_followers(process, steps.back());
      follower_steps.resize(steps.size() * room);
      probes.resize(steps.size() * room);
      add_odds(process);
      const auto [low, high] = process.box();
      reaches.push_back({packed(low[0], low[1]), packed(high[0], high[1]), low[2], high[2]});
    }
  }

  std::vector<Glance> glances;
  /// Whether each glance holds both of the conditions.
  bool glances_tell = true;
  std::vector<Step> steps;
  std::vector<Step> follower_steps;
  std::vector<Probe> probes;
  std::vector<Touch> touches;
  std::vector<Odds> odds;
  std::vector<double> factors;
  std::vector<Reach> reaches;

 private:
  int offset_of(const Place& place) const {
    return place.cell[0] * strides_[0] + place.cell[1] * strides_[1] + place.cell[2] * strides_[2] +
           place.site;
  }
  Touch touch_of(const Term& term) const {
    return {offset_of(term.place), term.before | std::uint32_t{term.after} << 8};
  }

  Step step_of(const Change& change) {
    const std::vector<Term>& terms = change.terms;
    Step step{touch_of(terms.front()), touch_of(terms[terms.size() > 1 ? 1 : 0]),
              static_cast<std::uint32_t>(change.counter)};
    if (terms.size() > 2) step.more = static_cast<std::uint32_t>(touches.size() << 8 | (terms.size() - 2));
    for (std::size_t index = 2; index < terms.size(); ++index) touches.push_back(touch_of(terms[index]));
    return step;
  }

  void add_glance(const Step& step) {
    const auto word = [](const Touch& touch) {
      return touch.offset * 256 + static_cast<int>(touch.before());
    };
    const bool is_near = std::abs(step.second.offset) <= Glance::kFarthest;
    glances.push_back({word(step.first), word(is_near ? step.second : step.first)});
    glances_tell = glances_tell && is_near;
  }

  void add_followers(const Process& process, Step& own) {
    own.wakes = tangled_followers(process);
    for (std::size_t index = 0; index < process.followers.size(); ++index) {
      const Follower& follower = process.followers[index];
      Step& step = follower_steps.emplace_back(step_of(follower.change));
      step.ends = follower.ends;
      step.wakes = follower.wakes;
      Probe& probe = probes.emplace_back();
      if (rules_out(process.change.terms, follower.change.terms)) continue;
      const std::vector<Term> open = open_terms(process, follower);
      const Term& term = open.empty() ? process.change.terms.front() : open.front();
      probe = {offset_of(term.place), term.before};
      if (term.changes()) own.ends |= 1U << index;
    }
  }

  void add_odds(const Process& process) {
    odds.push_back({process.scale * 0x1p32, process.boltzmann, static_cast<int>(touches.size()),
                    static_cast<int>(process.influences.size()), process.law});
    for (const Influence& influence : process.influences) {
      const auto [row, is_new] = rows_.emplace(influence.factors, static_cast<std::uint32_t>(factors.size()));
      if (is_new) {
        factors.insert(factors.end(), influence.factors.begin(), influence.factors.end());
        factors.push_back(1);  // a wall's
      }
      touches.push_back({offset_of(influence.place), row->second});
    }
  }

  Cell strides_;
  std::map<std::vector<double>, std::uint32_t> rows_;
};

template <class T>
int append(std::vector<std::byte>& bytes, const std::vector<T>& table) {
  const std::size_t start = bytes.size();
  bytes.resize((start + table.size() * sizeof(T) + 15) / 16 * 16);
  if (!table.empty()) std::memcpy(bytes.data() + start, table.data(), table.size() * sizeof(T));
  return static_cast<int>(start);
}

}  // namespace

RuleTables::RuleTables(const Program& program, int species, const Cell& strides) {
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
  index.alias_shift = 32 - lowest_bit(static_cast<std::uint32_t>(program.alias.size()));
  index.wall = species;
  const Tables tables(program, index.followers, strides);
  append(bytes, program.alias);
  if (!tables.glances_tell) index.shape = kAnyShape;
  index.glances = append(bytes, tables.glances);
  index.steps = append(bytes, tables.steps);
  index.follower_steps = append(bytes, tables.follower_steps);
  index.probes = append(bytes, tables.probes);
  index.touches = append(bytes, tables.touches);
  index.reaches = append(bytes, tables.reaches);
  if (index.has_odds) {
    index.odds = append(bytes, tables.odds);
    index.factors = append(bytes, tables.factors);
  }
  index.bytes = static_cast<int>(bytes.size());
}

}  // namespace isobit::surface
