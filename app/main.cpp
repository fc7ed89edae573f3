#include <malloc.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "command.hpp"
#include "isobit/compute/errors.hpp"
#include "isobit/run/driver.hpp"

namespace isobit::app {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

void add_argument(CLI::App& parser, const Argument& argument) {
  if (bool* const* flag = std::get_if<bool*>(&argument.target)) {
    parser.add_flag(argument.names, **flag, argument.help);
    return;
  }
  const bool is_bracketed = argument.names.starts_with('[');
  const std::string names =
      is_bracketed ? argument.names.substr(1, argument.names.size() - 2) : argument.names;
  CLI::Option* option = std::visit(
      [&](auto* target) { return parser.add_option(names, *target, argument.help); }, argument.target);
  // One value each time, so that a repeated option does not swallow what follows it.
  option->allow_extra_args(false)
      ->type_name(argument.value_name)
      ->required(!is_bracketed && !names.starts_with('-'));
}

int dispatch(int count, char** words, const LaunchedRanks& launched) {
  const bool is_first = launched.ranks().is_first();
  CLI::App program("Simulation on lattices and grids, with the same bits on every machine.", "isobit");
  program.set_version_flag("--version", "isobit " ISOBIT_VERSION);
  program.require_subcommand(0, 1);
  int status = kBadInput;
  for (const auto& group :
       {example_commands(), case_commands(launched), surface_commands(), diagnose_commands()}) {
    for (const Command& command : group) {
      CLI::App* parser = program.add_subcommand(command.name, command.help);
      for (const Argument& argument : command.arguments) add_argument(*parser, argument);
      parser->callback(
          [&status, command, is_first] { status = is_first || command.on_all_ranks ? command.run() : 0; });
    }
  }
  try {
    program.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return !is_first || program.exit(error) == 0 ? 0 : kBadInput;
  }
  if (program.get_subcommands().empty() && is_first) std::fputs(program.help().c_str(), stderr);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw RunError("cannot write to standard output");
  return status;
}

Ending ending_of(const std::function<int()>& work) {
  try {
    return {work()};
  } catch (const InputError& error) {
    return {kBadInput, error.what()};
  } catch (const Unfinished& error) {
    // As a shell reports a process that a signal ended.
    return {error.signal() != 0 ? 128 + error.signal() : kFailed, error.what()};
  } catch (const std::bad_alloc&) {
    return {kFailed, "out of memory"};
  } catch (const std::exception& error) {
    return {kFailed, error.what()};
  }
}

// By default, glibc hands freed memory back so eagerly that faulting it in again is a tenth of a small run.
void keep_freed_memory() {
  // NOLINTBEGIN(concurrency-mt-unsafe): there is one thread yet
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  mallopt(M_TOP_PAD, 4 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
}

void show(const Ending& ending) {
  if (!ending.message.empty()) std::fprintf(stderr, "isobit: %s\n", ending.message.c_str());
}

}  // namespace
}  // namespace isobit::app

int main(int count, char** words) {
  using namespace isobit::app;
  keep_freed_memory();
  const isobit::Ending ending = ending_of([&] {
    isobit::LaunchedRanks launched;
    return launched.conclude(ending_of([&] { return dispatch(count, words, launched); }), show);
  });
  show(ending);
  return ending.status;
}
