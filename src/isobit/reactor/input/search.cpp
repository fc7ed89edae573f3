#include "isobit/reactor/input/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "isobit/formula/suggestion.hpp"
#include "isobit/io/words.hpp"
#include "isobit/reactor/input/model.hpp"

namespace isobit::reactor {
namespace {

// A step into a table or an array.
struct Turn {
  std::string key;
  std::size_t index = 0;
};

// Follows a name of [parameters], or a dotted key such as geometry.r[0], to its number.
Setting follow(const Setting& root, const Setting& name, std::vector<Turn>& path) {
  const bool is_parameter = root.section("parameters").has(name.text());
  const std::string key = (is_parameter ? "parameters." : "") + name.text();
  Setting place = root;
  for (const std::string_view word : words_of(key, ".[]")) {
    Turn turn{std::string(word)};
    const bool is_index = std::from_chars(word.begin(), word.end(), turn.index).ptr == word.end();
    if (place.is_array() && is_index && turn.index < place.items().size()) {
      place = place.items()[turn.index];
    } else if (place.is_table() && place.has(word)) {
      place = place[word];
    } else {
      const Value table = path.empty() ? root.section("parameters").value() : place.value();
      name.fail(fmt::format("the case has no \"{}\"; name a parameter or the dotted key of a number{}", word,
                            table.keys().empty() ? "" : "; " + suggestion(word, table.keys())));
    }
    path.push_back(turn);
  }
  if (place.is_table() || place.is_array()) name.fail("must lead to one number, such as geometry.x[0]");
  return place;
}

Value with_number(Value tree, const std::vector<Turn>& path, double number) {
  Value* place = &tree;
  for (const Turn& turn : path)
    place = place->kind() == Value::Kind::kArray ? &place->item(turn.index) : &(*place)[turn.key];
  const Location location = place->location;
  *place = number;
  place->location = location;
  return tree;
}

}  // namespace

Search read_search(const Setting& root) {
  const Setting table = root["search"];
  table.allow_only({"parameter", "range", "k_eff"});
  std::vector<Turn> path;
  const double given = follow(root, table["parameter"], path).number();
  const std::vector<Setting> range = table["range"].items(2);
  Search search{.parameter = table["parameter"].text(),
                .given = given,
                .lowest = range[0].number(),
                .highest = range[1].number(),
                .k_eff = table.get("k_eff", 1).positive(),
                .location = table["range"].location()};
  if (search.lowest >= search.highest)
    table["range"].fail("must be the lowest and then the highest value to try");
  search.start = std::clamp(given, search.lowest, search.highest);
  const std::filesystem::path folder = root.get("folder", "").path();
  search.model = [root, path, folder, name = search.parameter](double number) {
    try {
      std::vector<std::string> warnings;
      return read_model(Setting::root(with_number(root.value(), path, number), folder), warnings);
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("{} (the search tried {} = {}; narrow search.range)", error.what(), name, number));
    }
  };
  return search;
}

}  // namespace isobit::reactor
