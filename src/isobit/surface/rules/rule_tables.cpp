#include "isobit/surface/rules/rule_tables.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "isobit/surface/rules/followers.hpp"

namespace isobit::surface {
namespace {

class Tables {
 public:
  Tables(const Program& program, int followers, const Cell& strides)
      : steps(program.processes.size() * (1 + followers)),
        touches(program.processes.size() * followers),
        strides_(strides) {
    for (std::size_t index = 0; index < program.processes.size(); ++index) {
      const Process& process = program.processes[index];
      steps[index] = step_of(process.change);
      add_followers(process, steps[index], program.processes.size() + index * followers, index * followers);
      add_odds(process);
      const Box box = process.box();
      Reach& reach = reaches.emplace_back();
      for (int axis = 0; axis < 3; ++axis) {
        reach.low[axis] = static_cast<std::int8_t>(box.low[axis]);
        reach.high[axis] = static_cast<std::int8_t>(box.high[axis]);
      }
    }
  }

  std::vector<Step> steps;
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

  // A follower's probe is a condition on the sites as they are before the process writes.
  void add_followers(const Process& process, Step& own, std::size_t first_step, std::size_t first_probe) {
    const std::vector<Term>& written = process.change.terms;
    std::uint32_t woken_later = 0;
    for (const Follower& follower : process.followers) woken_later |= follower.wakes;
    for (std::size_t index = 0; index < process.followers.size(); ++index) {
      const Follower& follower = process.followers[index];
      Step step = step_of(follower.change);
      step.ends = follower.ends;
      step.wakes = follower.wakes;
      steps[first_step + index] = step;

      std::vector<Term> open = follower.change.terms;
      std::erase_if(
          open, [&](const Term& term) { return std::ranges::count(written, term.place, &Term::place) > 0; });
      const std::uint32_t bit = 1U << index;
      if (open.size() > 1 || follower.wakes != 0 || (woken_later & bit) != 0) own.ends |= bit;
      if (rules_out(written, follower.change.terms)) continue;
      own.wakes |= bit;
      touches[first_probe + index] = touch_of(open.empty() ? written.front() : open.front());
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
    index.followers = std::max(index.followers, static_cast<int>(process.followers.size() + 1) / 2 * 2);
    index.has_odds = index.has_odds || !process.influences.empty() ||
                     process.scale * rate_factor(process.law, process.boltzmann) < 1;
  }
  index.processes = static_cast<int>(program.processes.size());
  index.alias_shift = 32 - lowest_bit(static_cast<std::uint32_t>(program.alias.size()));
  index.wall = species;
  const Tables tables(program, index.followers, strides);
  append(bytes, program.alias);
  index.steps = append(bytes, tables.steps);
  index.touches = append(bytes, tables.touches);
  index.reaches = append(bytes, tables.reaches);
  if (index.has_odds) {
    index.odds = append(bytes, tables.odds);
    index.factors = append(bytes, tables.factors);
  }
  index.bytes = static_cast<int>(bytes.size());
}

}  // namespace isobit::surface
