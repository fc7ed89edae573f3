// energetics_input.dat and mechanism_input.dat, whose blocks are patterns with numbers.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "isobit/io/words.hpp"
#include "isobit/surface/import/case_tree.hpp"
#include "isobit/surface/import/zacros.hpp"
#include "isobit/surface/reading/equation.hpp"

namespace isobit::surface::zacros {
namespace {

// A cluster or a step, or one variant of it.
struct Block {
  std::string name;
  Location location;
  int sites = 0;
  /// As terms of an equation, by their keyword.
  std::map<std::string, std::string> states;
  /// Those taken up, and those given off.
  std::array<std::vector<std::string>, 2> gases;
  /// The rest, as a case has it.
  Value table = Value::table();
};

// A keyword with a number, and the key that a case has for it.
using Numbers = std::vector<std::pair<std::string, std::string>>;

struct Molecule {
  std::string text;
  std::vector<int> sites;  ///< from 1, by foot
};

std::string term_of(const Molecule& molecule) {
  const auto breaks_the_row = [](int site, int next) { return next != site + 1; };
  if (std::ranges::adjacent_find(molecule.sites, breaks_the_row) == molecule.sites.end())
    return molecule.text;
  return fmt::format("{}[{}]", molecule.text, fmt::join(molecule.sites, ","));
}

// A line for each site: the number of its molecule, the species, and which foot stands there.
std::string read_state(File& file, const Line& head, int sites, const Deck& deck) {
  if (sites == 0) head.fail("`sites` must come before this");
  std::vector<Molecule> molecules;
  std::map<std::int64_t, std::size_t> entities;
  for (int site = 1; site <= sites; ++site) {
    const Line line = file.next("the last site of the pattern");
    if (line.words.size() != 3 || (line.words[0] != "&" && !fortran_number(line.words[0])))
      line.fail(fmt::format("site {} of {} must come here, as in \"1 CO* 1\": molecule, species, foot", site,
                            sites));
    if (line.words[1] == "&" || line.words[1] == "*") {
      molecules.push_back({std::string(line.words[1] == "&" ? kWildcard : "*"), {site}});
      continue;
    }
    const std::size_t species = deck.species.find(line, 1, "surf_specs_names");
    const auto [entity, is_new] = entities.try_emplace(line.integer(0, 0), molecules.size());
    if (is_new) molecules.push_back({deck.species.in_case[species], std::vector<int>(deck.feet[species])});
    Molecule& molecule = molecules[entity->second];
    const std::int64_t foot = line.integer(2, 1, deck.feet[species]) - 1;
    if (molecule.text != deck.species.in_case[species] || molecule.sites[foot] != 0)
      line.fail(
          fmt::format("molecule {} has another species, or this foot, on an earlier line; give each molecule "
                      "a number of its own",
                      entity->first));
    molecule.sites[foot] = site;
  }
  std::vector<std::string> terms;
  for (const Molecule& molecule : molecules) {
    if (std::ranges::count(molecule.sites, 0) > 0)
      head.fail(fmt::format("a foot of {} is missing; give a line to each of its sites", molecule.text));
    terms.push_back(term_of(molecule));
  }
  return fmt::format("{}", fmt::join(terms, " + "));
}

void read_gases(const Line& line, const Deck& deck, Block& block) {
  for (std::size_t word = 1; word < line.words.size(); word += 2) {
    const std::string& name = deck.gases.in_case[deck.gases.find(line, word, "gas_specs_names")];
    const std::int64_t count = line.integer(word + 1, -kMostTerms, kMostTerms);
    const std::string coefficient = std::abs(count) == 1 ? "" : fmt::format("{} ", std::abs(count));
    if (count != 0) block.gases[count < 0 ? 0 : 1].push_back(coefficient + name + "(g)");
  }
}

Value read_number(const Line& line, Deck& deck) {
  const bool may_vary = line.keyword() == "pre_expon" || line.keyword() == "pe_ratio";
  if (!may_vary || line.words.size() != 8) return line.only_number();
  deck.caution(
      "seven numbers for a prefactor are taken as exp(-(a1 ln T + a2/T + a3 + a4 T + a5 T^2 + a6 T^3 + a7 "
      "T^4)), "
      "which has not been compared with a run of Zacros");
  Value fit = located(Value::array(), line.location);
  for (std::size_t word = 1; word < line.words.size(); ++word) fit.push_back(line.number(word));
  return fit;
}

// Returns false if the line has none of the keywords that blocks and variants share.
bool read_property(File& file, const Line& line, const Numbers& numbers, Deck& deck, Block& block) {
  const std::string keyword = line.keyword();
  const bool is_step = numbers[0].first == "pre_expon";
  if (const auto number = std::ranges::find(numbers, keyword, &Numbers::value_type::first);
      number != numbers.end()) {
    block.table[number->second] = read_number(line, deck);
  } else if (keyword == "sites") {
    if (block.sites > 0) line.fail("`sites` is given twice; keep one");
    block.sites = line.only_count(1, kMostTerms);
  } else if (is_step ? keyword == "initial" || keyword == "final" : keyword == "lattice_state") {
    block.states[keyword] = read_state(file, line, block.sites, deck);
  } else if (is_step && keyword == "gas_reacs_prods") {
    read_gases(line, deck, block);
  } else if (is_step && (keyword == "stiffness_scalable" || keyword == "stiffness_scalable_symmetric")) {
    block.table["scalable"] = true;
  } else {
    return read_geometry(line, deck, block.table);
  }
  return true;
}

// Reads up to `end`. It returns the block's variants, or the block itself if it has none.
std::vector<Block> read_block(File& file, Block block, const std::string& end, const Numbers& numbers,
                              Deck& deck) {
  std::vector<Block> variants;
  for (Line line; (line = file.next(end)).keyword() != end;) {
    if (line.keyword() == "variant" && end != "end_variant") {
      Block variant = block;
      variant.name += "_" + line.name(1);
      variant.location = line.location;
      variants.push_back(read_block(file, std::move(variant), "end_variant", numbers, deck)[0]);
      if (variants.size() > kMostPatterns)
        line.fail(fmt::format("a block may have {} variants at most", kMostPatterns));
    } else if (!read_property(file, line, numbers, deck, block)) {
      std::vector<std::string> known{end, "sites", "neighboring", "site_types", "angles", "variant"};
      for (const auto& [keyword, key] : numbers) known.push_back(keyword);
      line.refuse(known);
    } else if (!variants.empty()) {
      line.fail(fmt::format("{} must come before the block's variants, or inside them", line.keyword()));
    }
  }
  return variants.empty() ? std::vector{std::move(block)} : variants;
}

// A block's table, with its name and `text` under `key` first.
Value table_of(const Block& block, const char* key, const std::string& text, const Numbers& needed,
               Names& names) {
  for (const auto& [keyword, wanted] : needed) {
    if (block.table.find(wanted) == nullptr && !block.states.contains(wanted))
      throw InputError(block.location, fmt::format("\"{}\" has no {}; add it", block.name, keyword));
  }
  if (block.sites > 1 && block.table.find("bonds") == nullptr)
    throw InputError(block.location, fmt::format("\"{}\" has no neighboring; add it", block.name));
  Value table = located(Value::table(), block.location);
  table["name"] = names.unique(block.name, " #");
  table[key] = text;
  table.merge(block.table);
  if (block.sites == 2 && table.at("bonds").text() == "1-2") table.erase("bonds");
  return table;
}

std::string state_of(const Block& block, const std::string& keyword) {
  return block.states.contains(keyword) ? block.states.at(keyword) : "";
}

std::string equation_of(const Block& block, bool is_reversible) {
  std::array sides = block.gases;
  sides[0].push_back(state_of(block, "initial"));
  sides[1].push_back(state_of(block, "final"));
  return fmt::format("{} {} {}", fmt::join(sides[0], " + "), is_reversible ? "<->" : "->",
                     fmt::join(sides[1], " + "));
}

void add_to(Value& list, Value table) {
  if (list.items().size() == kMostPatterns)
    throw InputError(table.location, fmt::format("a file may have {} patterns at most", kMostPatterns));
  list.push_back(std::move(table));
}

// Words such as 1-2-3:120.
Value read_angles(const Line& line) {
  Value angles = located(Value::table(), line.location);
  for (std::size_t word = 1; word < line.words.size(); ++word) {
    const std::string text = line.name(word);
    const std::size_t colon = text.find(':');
    const auto degrees = colon == std::string::npos ? std::nullopt : fortran_number(text.substr(colon + 1));
    if (!degrees) line.fail(fmt::format("\"{}\" must be sites, a colon and degrees, as in 1-2-3:120", text));
    angles[text.substr(0, colon)] = *degrees;
  }
  return angles;
}

}  // namespace

bool read_geometry(const Line& line, Deck& deck, Value& table) {
  const std::string keyword = line.keyword();
  std::vector<std::string> words;
  for (std::size_t word = 1; word < line.words.size(); ++word)
    words.push_back(keyword == "site_types" ? deck.site_type(line, word) : line.name(word));
  if (keyword == "site_types") {
    table["site_types"] = located(words, line.location);
  } else if (keyword == "neighboring") {
    table["bonds"] = located(fmt::format("{}", fmt::join(words, " ")), line.location);
  } else if (keyword == "angles") {
    table["angles"] = read_angles(line);
  } else if (keyword == "absl_orientation") {
    table["directions"] = read_angles(line);
  } else if (keyword == "no_mirror_images") {
    table["symmetry"] = located("rotations", line.location);
    deck.caution(
        "with no_mirror_images the sign of an angle matters; i-j-k is taken anticlockwise from j-i to j-k, "
        "which has not been compared with a run of Zacros");
  } else {
    return false;
  }
  return true;
}

void read_energetics(File& file, Deck& deck) {
  const Numbers numbers{{"cluster_eng", "energy"}, {"graph_multiplicity", "multiplicity"}};
  file.expect("energetics");
  Names names;
  for (Line line; (line = file.next("end_energetics")).keyword() != "end_energetics";) {
    if (line.keyword() != "cluster") line.refuse({"cluster", "end_energetics"});
    for (const Block& block : read_block(file, {line.name(1), line.location}, "end_cluster", numbers, deck)) {
      Value table = table_of(block, "pattern", state_of(block, "lattice_state"),
                             {{"lattice_state", "lattice_state"}, numbers[0]}, names);
      if (table.find("multiplicity") == nullptr && block.sites > 1) table["multiplicity"] = 1;
      // One of wildcards alone adds the same energy to every state.
      if (table.at("pattern").text().find('*') != std::string::npos)
        add_to(deck.tree["cluster"], std::move(table));
    }
  }
}

void read_mechanism(File& file, Deck& deck) {
  const Numbers numbers{{"pre_expon", "prefactor"},
                        {"activ_eng", "barrier"},
                        {"pe_ratio", "prefactor_ratio"},
                        {"prox_factor", "proximity"}};
  deck.tree["reaction"] = located(Value::array(), file.expect("mechanism").location);
  Names names;
  for (Line line; (line = file.next("end_mechanism")).keyword() != "end_mechanism";) {
    const bool is_reversible = line.keyword() == "reversible_step";
    if (!is_reversible && line.keyword() != "step") line.refuse({"step", "reversible_step", "end_mechanism"});
    Numbers needed{{"initial", "initial"}, {"final", "final"}, numbers[0], numbers[1]};
    if (is_reversible) needed.push_back(numbers[2]);
    for (const Block& block :
         read_block(file, {line.name(1), line.location}, "end_" + line.keyword(), numbers, deck)) {
      Value table = table_of(block, "equation", equation_of(block, is_reversible), needed, names);
      const bool is_fixed =
          deck.tree.find("stiffness") != nullptr && !deck.scales_all && table.find("scalable") == nullptr;
      table.erase("scalable");
      if (is_fixed) table["scalable"] = false;
      if (!is_reversible) table.erase("prefactor_ratio");
      add_to(deck.tree["reaction"], std::move(table));
    }
  }
}

}  // namespace isobit::surface::zacros
