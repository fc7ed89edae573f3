#include "isobit/reactor/input/constants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace isobit::reactor {
namespace {

constexpr double kNeutronsPerFission = 2.43;

void add(const Setting& setting, double amount, std::vector<double>& values) {
  const std::vector<Setting> items = by_group(setting, static_cast<int>(values.size()));
  for (std::size_t g = 0; g < values.size(); ++g) values[g] += amount * items[g].number();
}

Matrix read_scatter(const Setting& setting, int groups, bool is_change) {
  Matrix scatter(groups);
  const std::vector<Setting> rows = by_group(setting, groups);
  for (int from = 0; from < groups; ++from) {
    const std::vector<Setting> row = by_group(rows[from], groups);
    for (int to = 0; to < groups; ++to) {
      const double value = from == to || is_change ? row[to].number() : row[to].non_negative();
      if (from != to) scatter(from, to) = value;
    }
  }
  return scatter;
}

bool gives_fission(const Setting& table) { return table.has("fission") || table.has("kappa_fission"); }

// The nu_fission of the material that supplies the fission, which one that is like it may have replaced.
std::vector<double> nu_fission_beside_fission(const Lineage& lineage, int groups) {
  const Lineage supplier{{std::ranges::find_if(lineage.tables, gives_fission), lineage.tables.end()}};
  const auto given = supplier.find("nu_fission");
  return given ? non_negative_by_group(*given, groups) : std::vector<double>(groups);
}

}  // namespace

std::vector<Setting> listed(const Setting& setting) {
  return setting.is_array() ? setting.items() : std::vector{setting};
}

std::vector<Setting> by_group(const Setting& setting, int groups, bool spread) {
  if (!setting.is_array() && (spread || groups == 1)) return {static_cast<std::size_t>(groups), setting};
  std::vector<Setting> items = setting.items();
  if (std::ssize(items) != groups) {
    setting.fail(fmt::format("has {} values, but the first material has {} group{}; give one for each",
                             items.size(), groups, groups == 1 ? "" : "s"));
  }
  return items;
}

std::vector<double> non_negative_by_group(const Setting& setting, int groups) {
  std::vector<double> values;
  for (const Setting& item : by_group(setting, groups)) values.push_back(item.non_negative());
  return values;
}

std::optional<Setting> Lineage::find(std::string_view key) const { return find_either(key, key); }

std::optional<Setting> Lineage::find_either(std::string_view key, std::string_view other) const {
  for (const Setting& table : tables) {
    if (key != other && table.has(key) && table.has(other))
      table[other].fail(fmt::format("give either it or {}, not both", key));
    if (table.has(key)) return table[key];
    if (table.has(other)) return table[other];
  }
  return std::nullopt;
}

Constants::Constants(const Lineage& lineage, int groups, double joules_per_fission)
    : joules_per_fission_(joules_per_fission), least_absorption_(groups) {
  const Setting& own = lineage.tables[0];
  const auto optional = [&](std::string_view key) {
    const auto setting = lineage.find(key);
    return setting ? non_negative_by_group(*setting, groups) : std::vector<double>(groups);
  };
  const Setting spreading = lineage.find_either("diffusion", "transport").value_or(own);
  for (const Setting& item : by_group(spreading.is_table() ? own["diffusion"] : spreading, groups)) {
    material_.diffusion.push_back(spreading.name() == "diffusion" ? item.positive()
                                                                  : 1 / (3 * item.positive()));
  }
  const auto holder =
      std::ranges::find_if(lineage.tables, [](const Setting& table) { return table.has("absorption"); });
  if (holder != lineage.tables.end() && std::cmp_equal(holder - lineage.tables.begin(), lineage.library)) {
    // Less the gain by (n,2n), which can be the larger.
    material_.absorption.resize(groups);
    add((*holder)["absorption"], 1, material_.absorption);
    for (int g = 0; g < groups; ++g) least_absorption_[g] = std::min(0.0, 2 * material_.absorption[g]);
  } else {
    material_.absorption =
        non_negative_by_group((holder == lineage.tables.end() ? own : *holder)["absorption"], groups);
  }
  material_.nu_fission = optional("nu_fission");
  material_.chi = optional("chi");
  material_.source = optional("source");
  if (const auto fission = lineage.find_either("fission", "kappa_fission")) {
    fission_ = non_negative_by_group(*fission, groups);
    fission_is_heat_ = fission->name() == "kappa_fission";
    follow_nu_fission(nu_fission_beside_fission(lineage, groups));
  }
  const auto scatter = lineage.find("scatter");
  material_.scatter =
      scatter || groups > 1 ? read_scatter(scatter ? *scatter : own["scatter"], groups, false) : Matrix(1);
}

// Each group keeps its neutrons per fission. One that had none takes the mean.
void Constants::follow_nu_fission(const std::vector<double>& before) {
  const std::vector<double>& now = material_.nu_fission;
  if (now == before) return;
  double fissions = 0;
  double neutrons = 0;
  for (std::size_t g = 0; g < before.size(); ++g) {
    if (before[g] <= 0) continue;
    fissions += fission_[g];
    neutrons += before[g];
  }
  const double usual = (fission_is_heat_ ? joules_per_fission_ : 1) / kNeutronsPerFission;
  for (std::size_t g = 0; g < before.size(); ++g) {
    if (before[g] > 0) {
      fission_[g] *= now[g] / before[g];
    } else {
      fission_[g] += (now[g] - before[g]) * (neutrons > 0 ? fissions / neutrons : usual);
    }
  }
}

void Constants::change(const Setting& table, double amount) {
  const std::vector<double> nu_fission = material_.nu_fission;
  table.allow_only({"diffusion", "transport", "absorption", "nu_fission", "fission", "kappa_fission",
                    "scatter", "source"});
  for (const Setting& entry : table.entries()) {
    const std::string& key = entry.name();
    if (key == "diffusion") {
      add(entry, amount, material_.diffusion);
    } else if (key == "transport") {
      std::vector<double> changes(material_.groups());
      add(entry, amount, changes);
      for (int g = 0; g < material_.groups(); ++g)
        material_.diffusion[g] /= 1 + 3 * changes[g] * material_.diffusion[g];
    } else if (key == "absorption" || key == "nu_fission") {
      add(entry, amount, key == "absorption" ? material_.absorption : material_.nu_fission);
    } else if (key == "source") {
      add(entry, amount, material_.source);
    } else if (key == "scatter") {
      material_.scatter.add(read_scatter(entry, material_.groups(), true), amount);
    } else {
      if (fission_.empty() || fission_is_heat_ != (key == "kappa_fission"))
        entry.fail("the material itself has no " + key + "; add it there");
      add(entry, amount, fission_);
    }
  }
  if (!fission_.empty() && !gives_fission(table)) follow_nu_fission(nu_fission);
}

void Constants::check(const Setting& where, bool clamp) {
  for (int g = 0; g < material_.groups(); ++g) {
    const auto require = [&](const char* name, double& value, double least) {
      if (value >= least) return;
      if (!clamp)
        where.fail(fmt::format(
            "its changes make {} of group {} negative ({:.3g}); choose a state nearer the reference", name,
            g + 1, value));
      value = least;
    };
    if (!(material_.diffusion[g] > 0 && material_.diffusion[g] < 1e300)) {
      where.fail(fmt::format(
          "its changes leave no positive diffusion coefficient in group {}; make them smaller", g + 1));
    }
    require("the absorption", material_.absorption[g], least_absorption_[g]);
    require("nu_fission", material_.nu_fission[g], 0);
    require("the source", material_.source[g], 0);
    if (!fission_.empty()) require("the fission", fission_[g], 0);
    for (int to = 0; to < material_.groups(); ++to) require("the scattering", material_.scatter(g, to), 0);
  }
}

Material Constants::finish() const {
  Material material = material_;
  material.heat = fission_.empty() ? material.nu_fission : fission_;
  const double per_fission = fission_is_heat_ ? 1 : joules_per_fission_;
  for (double& heat : material.heat)
    heat *= fission_.empty() ? joules_per_fission_ / kNeutronsPerFission : per_fission;
  return material;
}

}  // namespace isobit::reactor
