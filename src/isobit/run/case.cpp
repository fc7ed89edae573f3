#include "isobit/run/case.hpp"

#include <array>

#include "isobit/advection/case.hpp"
#include "isobit/io/overrides.hpp"
#include "isobit/io/text_file.hpp"
#include "isobit/io/toml.hpp"
#include "isobit/reactor/case.hpp"
#include "isobit/reactor/deck.hpp"
#include "isobit/run/scan/problem.hpp"
#include "isobit/surface/case.hpp"
#include "isobit/surface/import/decks.hpp"

namespace isobit {

Value read_tree(const std::filesystem::path& path) {
  if (surface::is_zacros_deck(path)) return surface::import_zacros(path);
  const std::string text = read_text_file(path);
  std::optional<Value> deck;
  if (path.extension() != ".toml") {
    deck = surface::import_kmcos(text, path.string());
    if (!deck) deck = reactor::import_deck(text, path.string());
  }
  return deck ? *std::move(deck) : parse_toml(text, path.string());
}

Setting load_case(const std::filesystem::path& path, const std::vector<std::string>& overrides) {
  Value tree = read_tree(path);
  apply_overrides(tree, overrides);
  return Setting::root(std::move(tree), path.parent_path());
}

std::string case_name(const std::filesystem::path& path) {
  if (!surface::is_zacros_deck(path)) return path.stem();
  return std::filesystem::weakly_canonical(is_directory(path) ? path : absolute(path).parent_path())
      .filename();
}

std::unique_ptr<Problem> read_problem(const Setting& root) {
  if (!root.has("solver"))
    root.fail(R"(no solver is named; begin with solver = "surface", "reactor" or "advection")");
  if (root.has("scan")) return read_scan(root, read_problem);
  constexpr std::array kReaders{surface::read_case, reactor::read_case, advection::read_case};
  return kReaders[root["solver"].choice({"surface", "reactor", "advection"})](root);
}

}  // namespace isobit
