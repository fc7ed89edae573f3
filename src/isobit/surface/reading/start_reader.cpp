#include "isobit/surface/reading/start_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/surface/reading/mechanism_reader.hpp"

namespace isobit::surface {
namespace {

void read_coverages(const Setting& table, const Model& model, int type, std::vector<double>& coverages) {
  double total = 0;
  for (const Setting& entry : table.entries()) {
    const State state = find_species(model, entry.name(), entry);
    if (state == kEmpty) entry.fail("sites that are given to no species are empty; leave this out");
    total += coverages[type * model.species_count() + state] = entry.non_negative();
  }
  if (total > 1 + 1e-12)
    table.fail(fmt::format("the coverages add up to {}; they are shares of the sites, 1 at most", total));
}

}  // namespace

Start read_start(const Setting& table, Model& model) {
  table.allow_only({"coverage", "result"});
  Start start;
  if (const auto result = table.find("result")) {
    if (table.has("coverage")) result->fail("cannot stand beside `coverage`; keep one of them");
    start.result = find_earlier_result(result->path(), result->location(), model.lattice);
    for (const std::string& name : start.result->species) {
      start.result->states.push_back(start.result->states.empty() ? kEmpty
                                                                  : add_species(model, name, *result));
    }
  }
  start.coverages.resize(model.census_size());
  const Setting coverage = table.section("coverage");
  const std::vector<std::string>& types = model.lattice.site_types;
  const bool by_type = std::ranges::any_of(coverage.entries(), &Setting::is_table);
  if (by_type) coverage.allow_only(types);
  for (int type = 0; type < std::ssize(types); ++type) {
    read_coverages(by_type ? coverage.section(types[type]) : coverage, model, type, start.coverages);
  }
  return start;
}

}  // namespace isobit::surface
