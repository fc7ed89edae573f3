#include <fmt/format.h>

#include <memory>

#include "case_arguments.hpp"
#include "command.hpp"
#include "isobit/io/json.hpp"
#include "isobit/io/toml.hpp"
#include "isobit/run/case.hpp"
#include "isobit/run/driver.hpp"
#include "isobit/run/progress.hpp"
#include "isobit/run/stop_signals.hpp"
#include "listing.hpp"

namespace isobit::app {
namespace {

struct RunArguments : CaseArguments {
  std::string folder;
  FolderUse use;
};

void warn(const std::string& warning) { fmt::print(stderr, "isobit: warning: {}\n", warning); }

// NAME.results, or NAME-2.results and so on if that is taken and must stay. A resumed run takes the last.
std::filesystem::path default_folder(const RunArguments& arguments) {
  const std::string name = case_name(arguments.path);
  const auto numbered = [&](int number) {
    return number == 1 ? name + ".results" : fmt::format("{}-{}.results", name, number);
  };
  int taken = 0;
  while (std::filesystem::exists(numbered(taken + 1))) ++taken;
  if (arguments.use.resume) return numbered(std::max(taken, 1));
  return numbered(arguments.use.overwrite ? 1 : taken + 1);
}

// Such a run has written its results, and a warning has said what they lack.
bool falls_short(const Value& summary) {
  const Value* failed_runs = summary.find("failed_runs");
  const Value* converged = summary.find("converged");
  return (failed_runs != nullptr && failed_runs->integer() > 0) ||
         (converged != nullptr && !converged->boolean());
}

int run(const RunArguments& arguments) {
  const bool is_first = arguments.ranks.is_first();
  ProgressLine progress;
  RunOptions options{.device = arguments.device_request(),
                     .folder = arguments.folder.empty() ? default_folder(arguments)
                                                        : std::filesystem::path(arguments.folder),
                     .use = arguments.use,
                     .stop_signal = stop_signal};
  if (is_first) {
    options.on_progress = [&progress](double share) { progress.show(share); };
    options.on_warning = [&progress](const std::string& warning) {
      progress.clear();
      warn(warning);
    };
  }
  const Setting root = arguments.load();
  catch_stop_signals();
  Value summary = run_case(root, options);
  if (!is_first) return 0;
  progress.clear();
  const int status = falls_short(summary) ? 1 : 0;
  if (!arguments.json) {
    for (const char* key : {"schedule", "warnings", "isobit_version", "format_version", "files", "maps"})
      summary.erase(key);
    if (arguments.ranks.count() == 1) summary.erase("ranks");
    for (const char* key : {"setup", "output"}) summary["seconds"].erase(key);
    summary["results"] = options.folder.string();
  }
  fmt::print("{}", arguments.json ? to_json(summary) : to_listing(summary));
  return status;
}

int check(const CaseArguments& arguments) {
  Value report = check_case(arguments.load(), arguments.device_request());
  if (!arguments.ranks.is_first()) return 0;
  if (!arguments.json) {
    for (const Value& warning : report.at("warnings").items()) warn(warning.text());
    for (const char* key : {"warnings", "memory_bytes"}) report.erase(key);
    if (arguments.ranks.count() == 1) report.erase("ranks");
  }
  fmt::print("{}", arguments.json ? to_json(report) : to_listing(report));
  return 0;
}

int convert(const CaseArguments& arguments) {
  const Setting root = arguments.load();
  read_problem(root);  // so that a fault is reported at its line in the deck
  fmt::print("{}", to_toml(root.value()));
  return 0;
}

}  // namespace

std::vector<Command> case_commands(const LaunchedRanks& launched) {
  // One command runs in a process, so they can share their arguments.
  const auto given = std::make_shared<RunArguments>();
  given->ranks = launched.ranks();
  given->threads = launched.threads();
  return {{"run", "Run a case, and write its results into a folder",
           given->arguments(
               {{"-o,--output", &given->folder, "The folder; CASE's name with .results by default", "DIR"},
                {"--overwrite", &given->use.overwrite, "Replace the results that the folder holds"},
                {"--resume", &given->use.resume,
                 "Go on from the folder's checkpoint, or extend its finished run"}}),
           [given] { return run(*given); }, true},
          {"check", "Validate a case, and say what would run and how much memory it needs",
           given->arguments(), [given] { return check(*given); }, true},
          {"convert", "Print another program's deck as a case file", given->source_arguments(),
           [given] { return convert(*given); }}};
}

}  // namespace isobit::app
