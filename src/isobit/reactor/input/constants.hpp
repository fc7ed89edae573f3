#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "isobit/io/setting.hpp"
#include "isobit/reactor/model/material.hpp"

namespace isobit::reactor {

inline constexpr int kMostGroups = 500;

/// Where a material's keys are looked up: its own table, then its library's or that of the material it is
/// like.
struct Lineage {
  std::vector<Setting> tables;
  /// The index of a table that another program wrote, which may hold a negative absorption.
  std::size_t library = -1;

  std::optional<Setting> find(std::string_view key) const;
  /// The first of two keys that say the same in different ways.
  std::optional<Setting> find_either(std::string_view key, std::string_view other) const;
};

/// Group constants as a case gives them, before those that are left out are derived.
class Constants {
 public:
  Constants(const Lineage& lineage, int groups, double joules_per_fission);

  /// Adds `amount` times a table of changes.
  void change(const Setting& table, double amount);
  /// Refuses constants that changes have made negative. A rod may take away more than there is; that leaves
  /// zero.
  void check(const Setting& where, bool clamp);
  Material finish() const;

 private:
  /// Changes the fission in step with nu_fission, which was `before`.
  void follow_nu_fission(const std::vector<double>& before);

  Material material_;
  double joules_per_fission_;
  std::vector<double> fission_;
  bool fission_is_heat_ = false;
  std::vector<double> least_absorption_;
};

/// An array's items, or else the one value.
std::vector<Setting> listed(const Setting& setting);

/// One number for each group. A single number will do for all if `spread`.
std::vector<Setting> by_group(const Setting& setting, int groups, bool spread = false);
std::vector<double> non_negative_by_group(const Setting& setting, int groups);

}  // namespace isobit::reactor
