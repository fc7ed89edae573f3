#include "isobit/surface/reading/mechanism_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "isobit/surface/model/rates.hpp"
#include "isobit/surface/reading/energy_reader.hpp"
#include "isobit/surface/reading/lattice_reader.hpp"
#include "isobit/surface/reading/rate_reader.hpp"
#include "isobit/surface/reading/species_reader.hpp"

namespace isobit::surface {
namespace {

using Changes = std::vector<std::vector<Term>>;

Changes changes_of(const Reaction& reaction, bool backwards) {
  Changes changes;
  for (const Placement& placement : reaction.placements)
    changes.push_back(backwards ? reversed(placement.terms) : placement.terms);
  std::ranges::sort(changes);
  return changes;
}

std::vector<int> negated(std::vector<int> counts) {
  for (int& count : counts) count = -count;
  return counts;
}

bool changes_a_site(const Reaction& reaction) {
  return std::ranges::any_of(reaction.placements[0].terms, &Term::changes);
}

bool is_own_reverse(const Reaction& reaction) {
  const Changes changes = changes_of(reaction, false);
  return reaction.gas == negated(reaction.gas) &&
         std::ranges::any_of(changes, [&](const std::vector<Term>& terms) {
           return std::ranges::binary_search(changes, reversed(terms));
         });
}

// Steps that were written one by one are each other's reverse if they undo each other everywhere.
void pair_reverses(Model& model) {
  std::multimap<std::pair<Changes, std::vector<int>>, int> waiting;
  for (int index = 0; index < std::ssize(model.reactions); ++index) {
    Reaction& reaction = model.reactions[index];
    if (reaction.reverse >= 0) continue;
    waiting.emplace(std::pair(changes_of(reaction, false), reaction.gas), index);
    const std::pair wanted(changes_of(reaction, true), negated(reaction.gas));
    const auto partner = waiting.lower_bound(wanted);
    if (partner == waiting.end() || partner->first != wanted) continue;
    reaction.reverse = partner->second;
    model.reactions[partner->second].reverse = index;
    waiting.erase(partner);
    if (reaction.reverse != index)
      waiting.erase(std::prev(waiting.upper_bound({changes_of(reaction, false), reaction.gas})));
  }
}

// Registers the species and gases in the order of their appearance, since clusters need them all.
Equation declare(const Setting& table, const Surroundings& surroundings, Model& model) {
  static const std::vector<std::string> kKeys =
      with_shape_keys(with_rate_keys({"name", "equation", "tof", "scalable"}));
  table.allow_only(kKeys);
  const Setting text = table["equation"];
  Equation equation = read_equation(text);
  std::array<std::vector<int>, 2> wildcards;
  for (const Equation::Side* side : {&equation.left, &equation.right}) {
    for (const auto& [name, sites] : side->surface) {
      if (name == kWildcard) {
        wildcards[side == &equation.left ? 0 : 1].push_back(sites[0]);
      } else {
        add_species(model, name, text, static_cast<int>(sites.size()));
      }
    }
    for (const std::string& name : side->gas) {
      surroundings.gas(name, text);
      add_gas(model, name, text);
    }
  }
  if (!std::ranges::is_permutation(wildcards[0], wildcards[1]))
    text.fail("a ? is a site that stays as it is, so it must stand in the same place on both sides");
  for (const Setting& counter : table.section("tof").entries()) add_gas(model, counter.name(), counter);
  return equation;
}

class ReactionReader {
 public:
  ReactionReader(const Surroundings& surroundings, PatternReader& patterns, bool counts_orderings,
                 Model& model)
      : surroundings_(surroundings),
        patterns_(patterns),
        energy_(model),
        counts_orderings_(counts_orderings),
        model_(model) {}

  void read(const Setting& table, const Equation& equation) {
    const Setting text = table["equation"];
    Reaction forward{.name = table.get("name", text.text()).text(), .location = text.location()};
    forward.gas = production(table, equation);
    forward.scalable = table.get("scalable", true).boolean();
    forward.placements =
        patterns_.read(table, text, equation.left.site_count, molecules_of(equation.left, model_, text),
                       molecules_of(equation.right, model_, text));
    if (forward.placements.empty()) return;
    for (Placement& placement : forward.placements)
      placement.weight = counts_orderings_ ? placement.weight : 1;
    if (!changes_a_site(forward) && forward.gas == negated(forward.gas))
      text.fail("changes nothing. Sites pair up from left to right, so a hop is written A* + * -> * + A*");
    if (equation.reversible && !counts_orderings_ && is_own_reverse(forward))
      text.fail("is its own reverse, so both ways are already counted; write it with ->");
    Reaction reverse = equation.reversible ? reverse_of(forward) : Reaction{};
    read_rates({table, equation, surroundings_, energy_, model_}, forward, reverse);
    if (forward.instant && reverse.instant)
      table["reverse_rate"].fail("cannot be instant both ways; give it a finite rate");
    if (equation.reversible) {
      reverse.reverse = static_cast<int>(model_.reactions.size());
      forward.reverse = reverse.reverse + 1;
    }
    add(table, std::move(forward));
    if (equation.reversible) add(table, std::move(reverse));
  }

 private:
  std::vector<int> production(const Setting& table, const Equation& equation) {
    constexpr int kMostCount = 1000;
    std::vector<int> gas(model_.gases.size());
    for (const std::string& name : equation.left.gas) --gas[add_gas(model_, name, table)];
    for (const std::string& name : equation.right.gas) ++gas[add_gas(model_, name, table)];
    for (const Setting& counter : table.section("tof").entries())
      gas[add_gas(model_, counter.name(), table)] +=
          static_cast<int>(counter.integer(-kMostCount, kMostCount));
    return gas;
  }

  static Reaction reverse_of(Reaction reaction) {
    reaction.name += " (reverse)";
    reaction.gas = negated(reaction.gas);
    for (Placement& placement : reaction.placements) placement.terms = reversed(placement.terms);
    return reaction;
  }

  void add(const Setting& table, Reaction reaction) {
    if (reaction.instant && !changes_a_site(reaction))
      table["equation"].fail("an instant reaction must change a site; give it a finite rate");
    if (!names_.insert(reaction.name).second)
      table.fail(
          fmt::format("the name \"{}\" is taken; give this reaction a `name` of its own", reaction.name));
    for (const Placement& placement : reaction.placements) {
      if (!std::isfinite(lone_rate(model_, reaction, placement) + placement.barrier.alone()))
        table.fail(
            "its rate is too large; check the units of its energies and the temperature, or use other units "
            "of time");
    }
    model_.reactions.push_back(std::move(reaction));
  }

  const Surroundings& surroundings_;
  PatternReader& patterns_;
  LoneEnergy energy_;
  bool counts_orderings_;
  Model& model_;
  std::set<std::string> names_{"time"};
};

}  // namespace

Model read_model(const Setting& root) {
  Model model{.lattice = read_lattice(root["lattice"])};
  for (const Setting& caution : root.get("cautions", Value::array()).items())
    model.cautions.push_back(caution.text());
  read_species(root.get("species", Value::array()), model);
  const Surroundings surroundings(root, model);
  if (root.has("stiffness")) model.stiffness = read_stiffness(root["stiffness"]);

  const std::vector<Setting> tables = root["reaction"].items();
  if (tables.empty() || tables.size() > kMostPatterns)
    root["reaction"].fail(fmt::format("there must be 1 to {} reactions", kMostPatterns));
  std::vector<Equation> equations;
  equations.reserve(tables.size());
  for (const Setting& table : tables) equations.push_back(declare(table, surroundings, model));

  const Setting rules = root.section("patterns");
  rules.allow_only({"count", "unfit"});
  PatternReader patterns(model, rules.get("unfit", "refuse").choice({"refuse", "skip"}) == 1);
  read_energies(root, surroundings, patterns, model);
  ReactionReader reactions(surroundings, patterns,
                           rules.get("count", "changes").choice({"changes", "orderings"}) == 1, model);
  for (std::size_t index = 0; index < tables.size(); ++index) reactions.read(tables[index], equations[index]);
  if (model.reactions.empty())
    root["reaction"].fail("none of the reactions fits on this lattice; check their site types");

  pair_reverses(model);
  for (Reaction& reaction : model.reactions) {
    reaction.scalable = reaction.scalable && !reaction.instant && reaction.reverse >= 0 &&
                        model.reactions[reaction.reverse].scalable &&
                        !model.reactions[reaction.reverse].instant;
  }
  return model;
}

}  // namespace isobit::surface
