#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "isobit/io/text_file.hpp"
#include "isobit/io/words.hpp"
#include "isobit/reactor/import/libraries.hpp"

namespace isobit::reactor {
namespace {

constexpr double kJoulesPerMev = 1.602176634e-13;

struct Entry {
  std::string_view text;  // after the equals sign
  int line;
};

// The results for one universe in one state.
using Block = std::map<std::string_view, Entry>;

std::vector<Block> blocks_of(std::string_view text) {
  std::vector<Block> blocks;
  int number = 0;
  for (const std::string_view line : lines_of(text)) {
    ++number;
    const std::size_t start = line.find_first_not_of(" \t");
    if (start == std::string_view::npos || line[start] == '%') continue;
    if (line.find("exist(") != std::string_view::npos) blocks.emplace_back();
    const std::size_t equals = line.find('=');
    if (blocks.empty() || equals == std::string_view::npos) continue;
    blocks.back()[line.substr(start, line.find_first_of(" \t(=", start) - start)] = {line.substr(equals + 1),
                                                                                     number};
  }
  std::erase_if(blocks, [](const Block& block) { return !block.contains("GC_UNIVERSE_NAME"); });
  return blocks;
}

std::string universe_of(const Block& block) {
  const std::vector<std::string_view> words = words_of(block.at("GC_UNIVERSE_NAME").text, " \t';");
  return words.empty() ? "" : std::string(words[0]);
}

Block choose_block(const Setting& table, std::vector<Block> blocks) {
  if (blocks.empty())
    table["file"].fail("holds no group constants; it should be a _res.m file of a run with set gcu");
  std::vector<std::string> universes;
  for (const Block& block : blocks) {
    if (std::ranges::count(universes, universe_of(block)) == 0) universes.push_back(universe_of(block));
  }
  if (universes.size() > 1 && !table.has("universe")) {
    table.fail(
        fmt::format("the file holds the universes {}; choose with universe", fmt::join(universes, ", ")));
  }
  const Setting given = table.get("universe", universes[0]);
  const Setting name =
      given.is_text() ? given : table.get("name of universe", std::to_string(given.integer()));
  const std::string universe = universes[name.choice(universes)];
  std::erase_if(blocks, [&](const Block& block) { return universe_of(block) != universe; });
  if (blocks.size() > 1 && !table.has("state")) {
    table.fail(
        fmt::format("the file holds {} burn-up steps or states of universe {}; choose with state = 1 to {}",
                    blocks.size(), universe, blocks.size()));
  }
  return blocks[table.get("state", 1).integer(1, std::ssize(blocks)) - 1];
}

class Results {
 public:
  Results(Block block, std::string file) : block_(std::move(block)), file_(std::move(file)) {}

  /// The number of tallies under a key; 0 if it is absent.
  std::size_t size(const std::string& key) const {
    return block_.contains(key) ? words(block_.at(key).text).size() / 2 : 0;
  }

  // Tallies come as a mean and then its relative deviation.
  std::vector<double> read(const std::string& key, std::size_t count, std::size_t stride = 2) const {
    const auto found = block_.find(key);
    if (found == block_.end()) {
      throw InputError({file_, block_.at("GC_UNIVERSE_NAME").line},
                       "this universe has no " + key + "; is the file cut short?");
    }
    const auto [text, line] = found->second;
    const std::vector<std::string_view> words = Results::words(text);
    if (words.size() != count * stride) {
      throw InputError({file_, line}, fmt::format("{} has {} numbers, and should have {}", key, words.size(),
                                                  count * stride));
    }
    std::vector<double> means;
    for (std::size_t index = 0; index < count; ++index) {
      const auto number = fortran_number(words[index * stride]);
      if (!number)
        throw InputError({file_, line},
                         fmt::format("\"{}\" in {} is not a number", words[index * stride], key));
      means.push_back(*number);
    }
    return means;
  }

 private:
  static std::vector<std::string_view> words(std::string_view text) {
    return words_of(text.substr(0, text.find(';')), " \t[],");
  }

  Block block_;
  std::string file_;
};

// What a file lacks or has not sampled is left out, since steady states do without it.
void read_kinetics(const Setting& table, const Results& results, const std::string& set, std::size_t groups,
                   Value& material) {
  const auto tallies = [&](const std::string& key, std::size_t count) {
    return results.size(key) > 0 ? results.read(key, count) : std::vector<double>(count);
  };
  const auto all_positive = [](const std::vector<double>& values) { return std::ranges::min(values) > 0; };
  std::vector<double> velocity = tallies(set + "INVV", groups);
  if (all_positive(velocity)) {
    for (double& value : velocity) value = 1 / value;
    material["velocity"] = velocity;
  }
  // BETA_EFF already counts the worth of the delayed spectrum, so that must not be given with it.
  const std::vector<double> all = results.read(set + "CHIT", groups);
  const std::vector<double> delayed = tallies(set + "CHID", groups);
  double apart = 0;
  for (std::size_t g = 0; g < groups; ++g) apart += std::fabs(delayed[g] - all[g]) / 2;
  const bool has_spectrum = std::ranges::max(delayed) > 0;
  const bool resolved = has_spectrum && apart > 0.1 && results.size("FWD_ANA_BETA_ZERO") > 0;
  const bool physical =
      table.get("beta", resolved ? "physical" : "effective").choice({"effective", "physical"}) == 1;
  const std::string key = physical ? "FWD_ANA_BETA_ZERO" : "BETA_EFF";
  if (results.size(key) < 2 && !table.has("beta")) return;
  // The first tally is of all families together.
  const std::size_t count = std::max<std::size_t>(results.size(key), 2);
  const std::vector<double> fractions = results.read(key, count);
  const std::vector<double> constants = tallies("LAMBDA", count);
  std::vector<double> beta;
  std::vector<double> decay;
  for (std::size_t family = 1; family < count; ++family) {
    if (fractions[family] == 0 && constants[family] == 0) continue;
    beta.push_back(fractions[family]);
    decay.push_back(constants[family]);
  }
  if (beta.empty()) return;
  material["beta"] = beta;
  if (all_positive(decay)) material["decay"] = decay;
  if (physical && has_spectrum) material["chi_delayed"] = delayed;
}

}  // namespace

Value read_serpent(const Setting& table) {
  table.allow_only({"file", "universe", "state", "spectrum", "diffusion", "beta"});
  const std::filesystem::path path = table["file"].path();
  const std::string text = read_text_file(path);
  const Results results(choose_block(table, blocks_of(text)), path.string());
  const auto groups = static_cast<std::size_t>(std::clamp(results.read("MACRO_NG", 1, 1)[0], 1.0, 1e4));
  const std::string set =
      table.get("spectrum", "infinite").choice({"infinite", "critical"}) == 0 ? "INF_" : "B1_";
  const bool migration = table.get("diffusion", "out-scatter").choice({"out-scatter", "cmm"}) == 1;

  Value material;
  const std::vector<double> absorption = results.read(set + "RABSXS", groups);
  if (std::ranges::count(absorption, 0.0) == std::ssize(absorption)) {
    table.fail(
        fmt::format("the {}RABSXS of this universe are all zero, so Serpent did not compute that set", set));
  }
  material["diffusion"] = results.read(migration ? "CMM_DIFFCOEF" : set + "DIFFCOEF", groups);
  // These two count the neutrons that (n,xn) adds.
  material["absorption"] = absorption;
  const std::vector<double> scatter = results.read(set + "SP0", groups * groups);
  material["scatter"] = Value::array();
  for (auto row = scatter.begin(); row != scatter.end(); row += std::ssize(absorption)) {
    material["scatter"].push_back(std::vector<double>(row, row + std::ssize(absorption)));
  }
  material["nu_fission"] = results.read(set + "NSF", groups);
  material["chi"] = results.read(set + "CHIT", groups);
  std::vector<double> heat = results.read(set + "FISS", groups);
  const std::vector<double> energy = results.read(set + "KAPPA", groups);
  for (std::size_t g = 0; g < groups; ++g) heat[g] *= energy[g] * kJoulesPerMev;
  material["kappa_fission"] = heat;
  read_kinetics(table, results, set, groups, material);
  return material;
}

}  // namespace isobit::reactor
