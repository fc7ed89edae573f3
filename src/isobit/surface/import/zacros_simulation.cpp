// simulation_input.dat
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "isobit/surface/import/case_tree.hpp"
#include "isobit/surface/import/zacros.hpp"
#include "isobit/surface/model/model.hpp"
#include "isobit/surface/reading/equation.hpp"

namespace isobit::surface::zacros {
namespace {

constexpr std::pair<const char*, const char*> kStiffnessKeys[] = {
    {"check_every", "check_every"},         {"min_separation", "min_separation"},
    {"max_separation", "max_separation"},   {"tol_part_equil_ratio", "tolerance"},
    {"min_noccur", "min_events"},           {"upscaling_factor", "upscaling_factor"},
    {"upscaling_limit", "upscaling_limit"}, {"downscaling_limit", "downscaling_limit"}};

// Those of an older scheme of scaling.
constexpr std::array kLegacyKeywords{"max_qequil_separation", "stiffn_coeff_threshold", "scaling_factor"};

std::vector<std::string> known_keywords() {
  std::vector<std::string> known{
      "random_seed", "temperature", "pressure", "n_gas_species", "gas_specs_names", "gas_energies",
      "gas_molec_weights", "gas_molar_fracs", "n_surf_species", "surf_specs_names", "surf_specs_dent",
      "snapshots", "process_statistics", "species_numbers", "max_steps", "max_time", "wall_time",
      "enable_stiffness_scaling", "stiffness_scale_all", "finish",
      // These steer only Zacros's own files, memory and algorithms.
      "event_report", "no_restart", "override_array_bounds", "energetics_lists", "process_lists",
      "kmc_propagation_method", "debug_report_processes", "debug_report_global_energetics",
      "debug_check_processes", "debug_check_lattice", "debug_check_caching", "debug_newtons_method"};
  for (const auto& [keyword, key] : kStiffnessKeys) known.emplace_back(keyword);
  known.insert(known.end(), kLegacyKeywords.begin(), kLegacyKeywords.end());
  return known;
}

class Keywords {
 public:
  explicit Keywords(File& file) : file_(file.name()) {
    const std::vector<std::string> known = known_keywords();
    while (file.has_more()) {
      const Line line = file.next("finish");
      if (line.keyword() == "finish") break;
      if (std::ranges::count(known, line.keyword()) == 0) line.refuse(known);
      const auto [earlier, is_new] = lines_.emplace(line.keyword(), line);
      if (!is_new)
        line.fail(
            fmt::format("{} is also on line {}; keep one", line.keyword(), earlier->second.location.line));
    }
  }

  const Line* find(const std::string& keyword) const {
    const auto line = lines_.find(keyword);
    return line == lines_.end() ? nullptr : &line->second;
  }
  const Line& operator[](const std::string& keyword) const {
    if (find(keyword) == nullptr) throw InputError({file_}, fmt::format("{} is missing; add it", keyword));
    return *find(keyword);
  }
  const Line& list(const std::string& keyword, int count) const {
    (*this)[keyword].require_values(count);
    return (*this)[keyword];
  }

 private:
  std::string file_;
  std::map<std::string, Line> lines_;
};

void add_name(const Line& line, std::size_t word, std::string in_case, Glossary& glossary) {
  if (std::ranges::count(glossary.in_deck, line.name(word)) > 0 || line.name(word) == "*" ||
      line.name(word) == "&")
    line.fail(fmt::format("the name \"{}\" is taken; choose another", line.name(word)));
  glossary.in_deck.push_back(line.name(word));
  glossary.in_case.push_back(std::move(in_case));
}

void read_temperature(const Line& line, Value& tree) {
  const bool is_ramp = line.keyword(1) == "ramp";
  line.require_values(is_ramp ? 3 : 1);
  tree["parameters"]["temperature"] = located(line.number(is_ramp ? 2 : 1), line.location);
  tree["conditions"]["temperature"] = located("temperature", line.location);
  if (!is_ramp) return;
  tree["parameters"]["ramp"] = located(line.number(3), line.location);
  tree["conditions"]["ramp"] = located("ramp", line.location);
}

void read_gases(const Keywords& keywords, Deck& deck) {
  constexpr int kMostGases = 1000;
  const int count =
      keywords.find("n_gas_species") == nullptr ? 0 : keywords["n_gas_species"].only_count(0, kMostGases);
  if (count == 0) return;
  deck.tree["parameters"]["pressure"] = keywords["pressure"].only_number();
  const Line& list = keywords.list("gas_specs_names", count);
  const Line& energies = keywords.list("gas_energies", count);
  const Line& fractions = keywords.list("gas_molar_fracs", count);
  Names names;
  Names parameters;
  for (int word = 1; word <= count; ++word) {
    add_name(list, word, names.for_equations(list.name(word)), deck.gases);
    const std::string fraction = parameters.for_formulas("x_" + list.name(word));
    deck.tree["parameters"][fraction] = located(fractions.number(word), fractions.location);
    Value& gas = deck.tree["gas"][deck.gases.in_case.back()];
    gas.location = list.location;
    gas["pressure"] = located(fraction + " * pressure", fractions.location);
    gas["energy"] = located(energies.number(word), energies.location);
  }
}

void read_species(const Keywords& keywords, Deck& deck) {
  const int count = keywords["n_surf_species"].only_count(1, kMostSpecies - 1);
  const Line& list = keywords.list("surf_specs_names", count);
  const Line& feet = keywords.list("surf_specs_dent", count);
  Names names;
  for (int word = 1; word <= count; ++word) {
    deck.feet.push_back(static_cast<int>(feet.integer(word, 1, kMostTerms)));
    const std::string label = list.name(word);
    const std::string name =
        names.for_equations(split_stars(label).name) + std::string(deck.feet.back(), '*');
    add_name(list, word, name, deck.species);
    Value item = name;
    if (label != name) {
      item = Value::table();
      item["name"] = name;
      item["label"] = label;
    }
    deck.tree["species"].push_back(located(std::move(item), list.location));
  }
}

// Nothing if it is off, or on at moments that no case can name.
std::optional<Value> sampling_of(const Line* line, Deck& deck) {
  if (line == nullptr || line->keyword(1) == "off") return std::nullopt;
  const std::string kind = line->keyword(1) == "on" ? line->keyword(2) : "";
  Value interval;
  if (kind == "time") {
    line->require_values(3);
    interval = line->number(3);
  } else if (kind == "event") {
    interval["events"] = line->words.size() > 3 ? line->integer(3, 1) : 1;
  } else if (kind == "logtime") {
    line->require_values(4);
    interval["time"] = line->number(3);
    interval["factor"] = line->number(4);
  } else if (kind == "realtime" || kind == "elemevent") {
    deck.caution(
        fmt::format("{} on {} is not followed; choose the samples under [output]", line->keyword(), kind));
    return std::nullopt;
  } else {
    line->fail(fmt::format("{} must be off, on time, on event or on logtime", line->keyword()));
  }
  return located(std::move(interval), line->location);
}

void read_run(const Keywords& keywords, Deck& deck) {
  const auto limit = [&](const char* keyword) {
    const Line* line = keywords.find(keyword);
    if (line != nullptr) line->require_values(1);
    return line != nullptr && !line->keyword(1).starts_with("inf") ? line : nullptr;
  };
  Value run = Value::table();
  if (const Line* line = limit("max_time")) run["time"] = line->only_number();
  if (const Line* line = limit("max_steps")) run["events"] = located(line->integer(1, 1), line->location);
  if (const Line* line = limit("random_seed")) run["seed"] = located(line->integer(1, 0), line->location);
  deck.tree["run"] = std::move(run);

  const std::optional<Value> numbers = sampling_of(keywords.find("species_numbers"), deck);
  const std::optional<Value> statistics = sampling_of(keywords.find("process_statistics"), deck);
  const std::optional<Value> snapshots = sampling_of(keywords.find("snapshots"), deck);
  if (numbers || statistics) deck.tree["output"]["interval"] = numbers ? *numbers : *statistics;
  if (numbers) deck.tree["output"]["specnum"] = true;
  if (snapshots) deck.tree["output"]["snapshot_interval"] = *snapshots;
  if (const Line* line = limit("wall_time")) deck.tree["checkpoint"]["wall_time"] = line->only_number();
}

void read_stiffness(const Keywords& keywords, Deck& deck) {
  const Line* enable = keywords.find("enable_stiffness_scaling");
  if (enable == nullptr) return;
  const std::string scheme = enable->words.size() > 1 ? enable->keyword(1) : "legacy";
  if (scheme != "legacy" && scheme != "prats2024")
    enable->fail(
        fmt::format("the scheme \"{}\" of stiffness scaling is not supported; use prats2024", scheme));
  Value table = located(Value::table(), enable->location);
  for (const auto& [keyword, key] : kStiffnessKeys) {
    if (const Line* line = keywords.find(keyword)) table[key] = line->only_number();
  }
  deck.tree["stiffness"] = std::move(table);
  deck.scales_all = keywords.find("stiffness_scale_all") != nullptr;
  if (scheme == "legacy")
    deck.caution("the legacy scheme of stiffness scaling is replaced by one like prats2024");
  for (const char* keyword : kLegacyKeywords) {
    if (keywords.find(keyword) != nullptr)
      deck.caution(fmt::format("{} has no effect on that scheme", keyword));
  }
}

}  // namespace

void read_simulation(File& file, Deck& deck) {
  const Keywords keywords(file);
  read_temperature(keywords["temperature"], deck.tree);
  read_gases(keywords, deck);
  read_species(keywords, deck);
  read_run(keywords, deck);
  read_stiffness(keywords, deck);
}

}  // namespace isobit::surface::zacros
