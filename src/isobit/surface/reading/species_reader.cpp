#include "isobit/surface/reading/species_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/formula/suggestion.hpp"
#include "isobit/surface/reading/equation.hpp"

namespace isobit::surface {
namespace {

int index_of(std::vector<std::string>& names, const std::string& name, const Setting& where) {
  if (name == "empty" || name == "time")
    where.fail(fmt::format("the results use the name \"{}\"; choose another", name));
  auto known = std::ranges::find(names, name);
  if (known == names.end()) known = names.insert(known, name);
  return static_cast<int>(known - names.begin());
}

void require_feet(const Model& model, int state, int feet, const Setting& where) {
  if (feet == model.feet[state]) return;
  where.fail(
      fmt::format("{0} is written {0}{1} here and {0}{2} elsewhere; give it a star for each site that it "
                  "covers, and another name to a form that covers more or fewer",
                  model.species[state], std::string(feet, '*'), std::string(model.feet[state], '*')));
}

}  // namespace

void read_species(const Setting& list, Model& model) {
  for (const Setting& item : list.items()) {
    if (item.is_table()) item.allow_only({"name", "symmetric", "label"});
    const Setting text = item.is_table() ? item["name"] : item;
    const auto [name, feet] = split_stars(text.text());
    if (!is_plain_name(name) || feet > kMostTerms)
      text.fail(
          fmt::format("must be a name with up to {} stars and no blank or +, such as \"CO*\"", kMostTerms));
    const State state = add_species(model, std::string(name), text, std::max(feet, 1));
    if (!item.is_table()) continue;
    model.symmetric[state] = item.get("symmetric", false).boolean();
    model.labels[state] = item.get("label", model.labels[state]).text();
  }
}

State add_species(Model& model, const std::string& name, const Setting& where, int feet) {
  if (name.empty()) return kEmpty;
  const int index = index_of(model.species, name, where);
  if (index >= kMostSpecies)
    where.fail(fmt::format("a surface may have {} species at most", kMostSpecies - 1));
  model.feet.resize(model.species.size(), feet);
  model.symmetric.resize(model.species.size());
  model.labels.resize(model.species.size(), name + std::string(feet, '*'));
  require_feet(model, index, feet, where);
  return static_cast<State>(index);
}

State find_species(const Model& model, const std::string& name, const Setting& where) {
  if (name == "*") return kEmpty;
  const auto [bare, feet] = split_stars(name);
  const auto known = std::ranges::find(model.species, bare);
  if (known == model.species.end()) {
    where.fail(fmt::format("\"{}\" is in no equation and not in `species`; {}", name,
                           suggestion(std::string(bare), model.species)));
  }
  const auto state = static_cast<State>(known - model.species.begin());
  if (feet > 0) require_feet(model, state, feet, where);
  return state;
}

int add_gas(Model& model, const std::string& name, const Setting& where) {
  constexpr int kMostGases = 4096;
  const int index = index_of(model.gases, name, where);
  if (index >= kMostGases)
    where.fail(fmt::format("a case may have {} gases and counters at most", kMostGases));
  return index;
}

}  // namespace isobit::surface
