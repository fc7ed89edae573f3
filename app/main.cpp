#include <CLI/CLI.hpp>
#include <cstdio>

#include "command.hpp"
#include "isobit/compute/errors.hpp"

namespace isobit::app {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

void add_argument(CLI::App& parser, const Argument& argument) {
  if (bool* const* flag = std::get_if<bool*>(&argument.target)) {
    parser.add_flag(argument.names, **flag, argument.help);
    return;
  }
  CLI::Option* option =
      std::visit([&](auto* target) { return parser.add_option(argument.names, *target, argument.help); },
                 argument.target);
  // One value each time, so that a repeated option does not swallow what follows it.
  option->allow_extra_args(false)->type_name(argument.value_name)->required(!argument.names.starts_with('-'));
}

int dispatch(int count, char** words) {
  CLI::App program("Simulation on lattices and grids, with the same bits on every machine.", "isobit");
  program.set_version_flag("--version", "isobit " ISOBIT_VERSION);
  program.require_subcommand(0, 1);
  int status = kBadInput;
  for (const auto& group : {case_commands(), surface_commands(), diagnose_commands()}) {
    for (const Command& command : group) {
      CLI::App* parser = program.add_subcommand(command.name, command.help);
      for (const Argument& argument : command.arguments) add_argument(*parser, argument);
      parser->callback([&status, run = command.run] { status = run(); });
    }
  }
  try {
    program.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : kBadInput;
  }
  if (program.get_subcommands().empty()) std::fputs(program.help().c_str(), stderr);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw RunError("cannot write to standard output");
  return status;
}

int complain(const char* message, int status) {
  std::fprintf(stderr, "isobit: %s\n", message);
  return status;
}

}  // namespace
}  // namespace isobit::app

int main(int count, char** words) {
  using namespace isobit::app;
  try {
    return dispatch(count, words);
  } catch (const isobit::InputError& error) {
    return complain(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return complain("out of memory", kFailed);
  } catch (const std::exception& error) {
    return complain(error.what(), kFailed);
  }
}
