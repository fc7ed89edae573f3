#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "isobit/io/setting.hpp"
#include "isobit/solver/solver.hpp"

namespace isobit {

/// A case file or another program's deck, as it is written. Throws InputError.
Value read_tree(const std::filesystem::path& path);

/// The same, with each KEY=VALUE of `overrides` applied.
Setting load_case(const std::filesystem::path& path, const std::vector<std::string>& overrides = {});

/// The file's name without its extension, or that of the folder that a deck fills.
std::string case_name(const std::filesystem::path& path);

/// Hands a case to the solver that it names.
std::unique_ptr<Problem> read_problem(const Setting& root);

}  // namespace isobit
