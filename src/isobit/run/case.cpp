#include "isobit/run/case.hpp"

#include <array>

#include "isobit/advection/case.hpp"
#include "isobit/io/overrides.hpp"
#include "isobit/io/text_file.hpp"
#include "isobit/io/toml.hpp"
#include "isobit/reactor/case.hpp"
#include "isobit/reactor/deck.hpp"
#include "isobit/surface/case.hpp"

namespace isobit {

Setting load_case(const std::filesystem::path& path, const std::vector<std::string>& overrides) {
  const std::string text = read_text_file(path);
  std::optional<Value> deck;
  if (path.extension() != ".toml") deck = reactor::import_deck(text, path.string());
  Value tree = deck ? *std::move(deck) : parse_toml(text, path.string());
  apply_overrides(tree, overrides);
  return Setting::root(std::move(tree), path.parent_path());
}

std::unique_ptr<Problem> read_problem(const Setting& root) {
  if (!root.has("solver"))
    root.fail(R"(no solver is named; begin with solver = "surface", "reactor" or "advection")");
  constexpr std::array kReaders{surface::read_case, reactor::read_case, advection::read_case};
  return kReaders[root["solver"].choice({"surface", "reactor", "advection"})](root);
}

}  // namespace isobit
