#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "isobit/compute/launched_ranks.hpp"

namespace isobit::app {

/// A command-line argument and where its value goes. A bool is a flag, and a vector may be repeated.
struct Argument {
  std::string names;  ///< "CASE" or, if optional, "[NAME]" for a positional one; else such as "-o,--output"
  std::variant<bool*, int*, double*, std::optional<double>*, std::string*, std::vector<std::string>*> target;
  std::string help;
  std::string value_name;
};

/// A subcommand. `run` owns the targets of the arguments, and returns the exit status.
struct Command {
  std::string name;
  std::string help;
  std::vector<Argument> arguments;
  std::function<int()> run;
  /// Whether every rank of an MPI job takes part. Otherwise the first runs it alone.
  bool on_all_ranks = false;
};

std::vector<Command> case_commands(const LaunchedRanks& launched);
std::vector<Command> surface_commands();
std::vector<Command> diagnose_commands();
std::vector<Command> example_commands();

}  // namespace isobit::app
