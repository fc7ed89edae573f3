#include "isobit/surface/import/kmcos.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "isobit/formula/suggestion.hpp"
#include "isobit/io/words.hpp"
#include "isobit/surface/import/case_tree.hpp"
#include "isobit/surface/import/decks.hpp"
#include "isobit/surface/import/kmcos_formulas.hpp"
#include "isobit/surface/model/model.hpp"
#include "isobit/surface/reading/equation.hpp"

namespace isobit::surface {
namespace kmcos {
namespace {

std::vector<double> numbers_of(const std::string& text, const Location& where, const char* what,
                               std::size_t count) {
  std::vector<double> numbers;
  for (const std::string_view word : words_of(text, " \t\r\n,()[]"))
    numbers.push_back(fortran_number(word).value_or(NAN));
  if (numbers.size() != count ||
      std::ranges::any_of(numbers, [](double number) { return std::isnan(number); }))
    throw InputError(where, fmt::format("{} must be {} number{}", what, count, count == 1 ? "" : "s"));
  return numbers;
}

bool is_enabled(const Text& enabled) {
  const auto is = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, enabled.text) > 0;
  };
  if (is({"", "True", "true", "TRUE", "1", "yes", "on"})) return true;
  if (is({"False", "false", "FALSE", "0", "no", "off"})) return false;
  throw InputError(enabled.location, "enabled must be True or False");
}

// Such as {'CO2': 1, 'heat': -2}.
Value counters_of(const Text& dictionary) {
  Value counters = located(Value::table(), dictionary.location);
  if (dictionary.text == "None") return counters;
  for (const std::string_view entry : words_of(dictionary.text, "{},")) {
    if (trimmed(entry).empty()) continue;
    const std::size_t colon = std::min(entry.rfind(':'), entry.size() - 1);
    const std::vector<std::string_view> name = words_of(trimmed(entry.substr(0, colon)), "'\"");
    const std::optional<double> count = fortran_number(trimmed(entry.substr(colon + 1)));
    if (name.size() != 1 || !count || *count != std::floor(*count) || std::fabs(*count) > 1e9)
      throw InputError(dictionary.location, "tof_count must have whole numbers by name, as in {'CO2': 1}");
    counters[checked_text(name[0], dictionary.location)] = static_cast<int>(*count);
  }
  return counters;
}

class Translator {
 public:
  explicit Translator(const Document& document) : document_(document), formulas_(document) {
    const double dimension =
        numbers_of(document.dimension.text, document.dimension.location, "model_dimension", 1)[0];
    if (dimension != 1 && dimension != 2 && dimension != 3)
      throw InputError(document.dimension.location, "model_dimension must be 1, 2 or 3");
    axes_ = static_cast<int>(dimension);
    if (std::max(document.processes.size(), document.parameters.size()) > kMostPatterns) {
      throw InputError(
          {document.file},
          fmt::format("the model has {} processes and {} parameters, and may have {} of each at most",
                      document.processes.size(), document.parameters.size(), kMostPatterns));
    }
    if (document.sites.empty())
      throw InputError({document.file}, "the model has no site; give it a layer with one");
    layer_ = document.default_layer.empty() ? document.sites[0].layer : document.default_layer;
    for (const Site& site : document.sites) {
      if (site.layer == layer_ && !sites_.insert(checked_text(site.name.text, site.name.location)).second)
        throw InputError(site.name.location, "an earlier site has this name; choose another");
    }
    Names names;
    for (const auto& [name, location] : document.species) {
      if (species_.size() == kMostSpecies)
        throw InputError(location, fmt::format("a surface may have {} species at most", kMostSpecies - 1));
      species_.try_emplace(name,
                           name == "empty" ? "*" : names.for_equations(checked_text(name, location)) + "*");
    }
  }

  Value translate() {
    Value reactions = Value::array();
    for (const Process& process : document_.processes) {
      if (is_enabled(process.enabled)) add_reaction(process, reactions);
    }
    Value tree = located(Value::table(), {document_.file});
    tree["solver"] = "surface";
    for (const auto& [name, location] : document_.species) {
      if (name != "empty") tree["species"].push_back(located(species_.at(name), location));
    }
    formulas_.write(tree);
    write_lattice(tree);
    tree["run"] = Value::table();
    tree["reaction"] = std::move(reactions);
    return tree;
  }

 private:
  // A site by its name and its cell.
  using Spot = std::pair<std::string, std::vector<int>>;

  const std::string& species_named(const std::string& name, const Location& where) const {
    if (name.starts_with('^') || name.starts_with('$'))
      throw InputError(where, fmt::format("\"{}\" makes or removes a site, which is not supported", name));
    const auto species = species_.find(name);
    if (species != species_.end()) return species->second;
    std::vector<std::string> known(document_.species.size());
    std::ranges::transform(document_.species, known.begin(), &Text::text);
    throw InputError(where,
                     fmt::format("\"{}\" is not a species of the model; {}", name, suggestion(name, known)));
  }

  const std::string& species_of(const Term& term) const {
    if (term.species.size() != 1)
      throw InputError(term.location, "a condition or an action must have one species");
    return species_named(term.species[0], term.location);
  }

  Spot spot_of(const Term& term) const {
    if ((term.layer.empty() ? document_.sites[0].layer : term.layer) != layer_)
      throw InputError(
          term.location,
          fmt::format("only the default_layer \"{}\" is supported, and this is in another", layer_));
    if (!sites_.contains(term.site)) {
      throw InputError(term.location, fmt::format("\"{}\" is not a site of the layer; {}", term.site,
                                                  suggestion(term.site, {sites_.begin(), sites_.end()})));
    }
    Spot spot{term.site, {}};
    for (const double step : numbers_of(term.offset, term.location, "an offset", 3)) {
      if (step != std::floor(step) || std::fabs(step) > 1e6 ||
          (std::ssize(spot.second) == axes_ && step != 0))
        throw InputError(term.location,
                         fmt::format("an offset must be whole cells along the model's {} axes", axes_));
      if (std::ssize(spot.second) < axes_) spot.second.push_back(static_cast<int>(step));
    }
    return spot;
  }

  static void add_spot(const Spot& spot, const Location& where, Value& table) {
    table["site_types"].push_back(spot.first);
    table["cells"].push_back(located(spot.second, where));
  }

  Value count_of(const std::string& name, const Process& process) const {
    Value count = located(Value::table(), process.otf_rate.location);
    for (const Term& term : process.bystanders) {
      for (const std::string& species : term.species) {
        if (name != fmt::format("nr_{}_{}", species, term.flag)) continue;
        count["species"] = species_named(species, term.location);
        add_spot(spot_of(term), term.location, count);
      }
    }
    if (count.keys().empty())
      throw InputError(
          count.location,
          fmt::format("\"{}\" needs a bystander with that flag, which allows that species", name));
    return count;
  }

  void add_reaction(const Process& process, Value& reactions) {
    const Location& where = process.name.location;
    if (process.conditions.empty() || process.conditions.size() > kMostTerms)
      throw InputError(where, fmt::format("a process must have 1 to {} conditions", kMostTerms));
    Value table = located(Value::table(), where);
    table["name"] = process_names_.unique(checked_text(process.name.text, where), " #");
    table["equation"] = "";
    std::vector<Spot> spots;
    std::vector<std::string> before;
    for (const Term& term : process.conditions) {
      const std::size_t index = std::ranges::find(spots, spot_of(term)) - spots.begin();
      if (index < spots.size() && before[index] != species_of(term))
        throw InputError(term.location, "another condition wants another species on this site; keep one");
      if (index < spots.size()) continue;
      spots.push_back(spot_of(term));
      before.push_back(species_of(term));
      add_spot(spots.back(), term.location, table);
    }
    std::vector<std::string> after = before;
    for (const Term& term : process.actions) {
      const std::string& species = species_of(term);
      const std::size_t index = std::ranges::find(spots, spot_of(term)) - spots.begin();
      if (index == spots.size())
        throw InputError(term.location, "an action needs a condition on its site; add one");
      after[index] = species;
    }
    table["equation"] = fmt::format("{} -> {}", fmt::join(before, " + "), fmt::join(after, " + "));
    std::set<std::string> counts;
    const std::string rate = formulas_.rate_of(process, counts);
    table["rate"] = located(rate, process.rate.location);
    for (const std::string& name : counts) table["count"][name] = count_of(name, process);
    const Value counters = counters_of(process.tof_count);
    if (!counters.keys().empty()) table["tof"] = counters;
    // One that neither changes nor counts anything has no effect.
    if (before != after || !counters.keys().empty()) reactions.push_back(std::move(table));
  }

  void write_lattice(Value& tree) const {
    const auto& [cell_text, where] = document_.cell_size;
    const bool is_diagonal = words_of(cell_text).size() == 3;
    const std::vector<double> cell = numbers_of(cell_text, where, "cell_size", is_diagonal ? 3 : 9);
    Value lattice = located(Value::table(), where);
    lattice["kind"] = "cell";
    for (int axis = 0; axis < axes_; ++axis) {
      Value& vector = lattice["vectors"].push_back(Value::array());
      for (int part = 0; part < axes_; ++part)
        vector.push_back(is_diagonal ? (part == axis ? cell[axis] : 0.0) : cell[3 * axis + part]);
    }
    lattice["bonds"] = Value::array();
    for (const Site& site : document_.sites) {
      if (site.layer != layer_) continue;
      Value& table = lattice["sites"].push_back(located(Value::table(), site.name.location));
      table["type"] = site.name.text;
      // Positions serve only the pictures.
      const std::vector<double> position =
          numbers_of(site.position, site.name.location, "a site's position", 3);
      for (int axis = 0; axis < axes_; ++axis)
        table["position"].push_back(std::fmod(position[axis] - std::floor(position[axis]), 1));
      const bool is_default = site.species.empty() || site.species == "default_species";
      const std::string& species =
          species_named(is_default ? document_.default_species : site.species, site.name.location);
      if (species != "*") tree["start"]["coverage"][site.name.text][species] = 1;
    }
    tree["lattice"] = std::move(lattice);
  }

  const Document& document_;
  Formulas formulas_;
  int axes_ = 0;
  std::string layer_;
  std::set<std::string> sites_;
  /// As they stand in equations, by kmcos's names.
  std::map<std::string, std::string> species_;
  Names process_names_;
};

}  // namespace
}  // namespace kmcos

std::optional<Value> import_kmcos(const std::string& text, const std::string& file) {
  const bool is_xml = file.ends_with(".xml") || text.find("<kmc") != std::string::npos;
  const bool is_ini = file.ends_with(".ini") || text.find("[Process ") != std::string::npos;
  if (!is_xml && !is_ini) return std::nullopt;
  if (!is_xml && text.find('\0') != std::string::npos)
    throw InputError({file}, "is not plain text, and may be in UTF-16; save it as UTF-8");
  return kmcos::Translator(is_xml ? kmcos::read_xml(text, file) : kmcos::read_ini(text, file)).translate();
}

}  // namespace isobit::surface
