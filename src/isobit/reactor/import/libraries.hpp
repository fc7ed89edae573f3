#pragma once

#include <string>
#include <vector>

#include "isobit/io/setting.hpp"

// Each reads the group constants that a table of a case points to, and returns them under a material's keys.
namespace isobit::reactor {

/// An OpenMC multigroup library. Choices that the file leaves open are added to `notes`.
Value read_openmc(const Setting& table, std::vector<std::string>& notes);

/// A Serpent _res.m file.
Value read_serpent(const Setting& table);

}  // namespace isobit::reactor
