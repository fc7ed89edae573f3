#include "targets.hpp"

#include <algorithm>

#include "isobit/diagnose/compare/compare.hpp"
#include "isobit/io/json.hpp"
#include "isobit/io/text_file.hpp"
#include "isobit/io/toml.hpp"
#include "isobit/io/words.hpp"
#include "isobit/run/case.hpp"
#include "isobit/run/checkpoints.hpp"
#include "recipes.hpp"

namespace isobit::test {
namespace {

using Path = std::filesystem::path;

SampleFile file_at(const Path& path) { return {path.filename(), read_text_file(path)}; }

SampleFile seed(const char* name) { return file_at(Path("tests/fuzz/seeds") / name); }

// Those that need no other file.
std::vector<Sample> examples(const char* solver, const char* extension, std::vector<Sample> more = {}) {
  for (const Path& path : sorted_files(Path("examples") / solver)) {
    if (path.extension() == extension && read_text_file(path).find("file = ") == std::string::npos)
      more.push_back({file_at(path)});
  }
  return more;
}

std::vector<Sample> zacros_decks() {
  Sample deck;
  for (const Path& path : sorted_files("examples/surface/zacros")) deck.push_back(file_at(path));
  std::vector<Sample> decks{deck};
  // Each seed, such as explicit.lattice_input.dat, makes a deck with the example's other files.
  for (const Path& path : sorted_files("tests/fuzz/seeds")) {
    if (path.extension() != ".dat") continue;
    const std::string name = path.filename();
    const std::string replaced = name.substr(name.find('.') + 1);
    std::ranges::find(decks.emplace_back(deck), replaced, &SampleFile::name)->bytes = read_text_file(path);
  }
  return decks;
}

// Arrays are read, and molecules are sown, only when a run starts. A reactor would solve for its flux.
void start(const Setting& root, const Problem& problem) {
  try {
    if (!root["solver"].is_word("reactor") && !root.has("scan")) problem.start(Device::cpu(1));
  } catch (const RunError& error) {
    throw InputError(error.what());
  }
}

// As `isobit check` and `isobit convert` do, with the lines of a file named "set" as --set.
void read_case(const Path& path) {
  std::vector<std::string> overrides;
  const Path set = path.parent_path() / "set";
  const std::string lines = std::filesystem::exists(set) ? read_text_file(set) : "";
  for (const std::string_view line : lines_of(lines)) overrides.emplace_back(line);
  const Setting root = load_case(path, overrides);
  const std::string converted = to_toml(root.value());
  read_checkpoint_policy(root);
  const std::unique_ptr<Problem> problem = read_problem(root);
  Plan plan = problem->plan();
  if (!(plan.device_bytes >= 0 && plan.host_bytes >= 0))
    throw std::logic_error("the plan's memory is no size");
  if (to_toml(parse_toml(converted, "converted")) != converted)
    throw std::logic_error("it converts to another case");
  constexpr double kSmallBytes = 1e6;
  if (plan.device_bytes + plan.host_bytes < kSmallBytes) {
    problem->review(plan);
    start(root, *problem);
  }
  to_json(plan.description);
}

void read_formulas(const Path& path) {
  const std::string text = read_text_file(path);
  for (const std::string_view line : lines_of(text))
    Formula::parse(std::string(line), {"x", "y"}, {{"a", 2}, {"long_name", -0.5}}).evaluate({0.3, -7});
}

// The first file against the one that has "other" before its name.
void compare_files(const Path& path) {
  const Path first = path.extension() == ".recipe" ? Path(path).replace_extension() : path;
  const diagnose::Comparison comparison =
      diagnose::compare(first, first.parent_path() / ("other" + first.filename().string()), {});
  diagnose::to_text(comparison);
  to_json(diagnose::to_value(comparison));
}

Sample rod_ejection() {
  SampleFile deck = file_at("examples/reactor/komodo.inp");
  const std::string mode = "FORWARD";
  deck.bytes.replace(deck.bytes.find(mode), mode.size(), "RODEJECT") += seed("ejection.txt").bytes;
  return {deck};
}

Sample twins(const SampleFile& file) { return {file, {"other" + file.name, file.bytes}}; }

}  // namespace

std::vector<Path> sorted_files(const Path& folder) {
  std::vector<Path> paths{std::filesystem::directory_iterator(folder), {}};
  std::ranges::sort(paths);
  return paths;
}

std::vector<Target> file_targets() {
  const SampleFile wind{"wind.npy",
                        npy_bytes("{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4, 6), }", 72)};
  const SampleFile density{"density.npy",
                           npy_bytes("{'descr': '<f4', 'fortran_order': True, 'shape': (4, 6), }", 24)};
  const SampleFile size{"set", "lattice.size=[6, 5]\nrun.time=1e-3\n"};
  return {
      {"surface", read_case, examples("surface", ".toml", {{seed("surface.toml")}, {seed("graph.toml")}})},
      {"reactor", read_case, examples("reactor", ".toml")},
      {"advection", read_case, examples("advection", ".toml")},
      {"formula", read_formulas, {{seed("formulas.txt")}}},
      {"set", read_case, {{file_at("examples/surface/zgb.toml"), seed("set")}}},
      {"scan", read_case, {{seed("scan.toml")}}},
      {"result", read_case, {{seed("earlier.toml"), seed("result.h5.recipe")}}},
      {"zacros", read_case, zacros_decks()},
      {"kmcos",
       read_case,
       {{file_at("examples/surface/kmcos.ini"), size}, {file_at("examples/surface/kmcos.xml"), size}}},
      {"komodo", read_case, examples("reactor", ".inp", {rod_ejection()})},
      {"citation", read_case, {{file_at("examples/reactor/citation.txt")}}},
      {"serpent", read_case, {{seed("serpent.toml"), seed("serpent_res.m")}}},
      {"openmc", read_case, {{seed("openmc.toml"), seed("mgxs.h5.recipe")}}},
      {"arrays", read_case, {{seed("npy.toml"), wind, density}, {seed("wind.toml"), seed("wind.h5.recipe")}}},
#if ISOBIT_HAS_NETCDF
      {"netcdf", read_case, {{seed("netcdf.toml"), seed("wind.nc")}}},
#endif
      {"compare",
       compare_files,
       {twins(seed("table.csv")), twins(seed("listing.txt")), twins(wind), twins(seed("wind.h5.recipe"))}},
  };
}

}  // namespace isobit::test
