#include <fmt/format.h>

#include <memory>

#include "case_arguments.hpp"
#include "command.hpp"
#include "isobit/io/json.hpp"
#include "isobit/io/toml.hpp"
#include "isobit/run/case.hpp"
#include "isobit/run/driver.hpp"
#include "isobit/run/progress.hpp"
#include "listing.hpp"

namespace isobit::app {
namespace {

struct RunArguments : CaseArguments {
  std::string folder;
  bool overwrite = false;
};

void warn(const std::string& warning) { fmt::print(stderr, "isobit: warning: {}\n", warning); }

// NAME.results, or NAME-2.results and so on if that is taken and must stay.
std::filesystem::path default_folder(const RunArguments& arguments) {
  const std::string name = std::filesystem::path(arguments.path).stem();
  std::string folder = name + ".results";
  for (int number = 2; !arguments.overwrite && std::filesystem::exists(folder); ++number) {
    folder = fmt::format("{}-{}.results", name, number);
  }
  return folder;
}

int run(const RunArguments& arguments) {
  ProgressLine progress;
  const RunOptions options{.device = arguments.device_request(),
                           .folder = arguments.folder.empty() ? default_folder(arguments)
                                                              : std::filesystem::path(arguments.folder),
                           .overwrite = arguments.overwrite,
                           .on_progress = [&progress](double share) { progress.show(share); },
                           .on_warning = warn};
  const Setting root = arguments.load();
  Value summary = run_problem(*read_problem(root), root, options);
  progress.clear();
  if (!arguments.json) {
    for (const char* key : {"schedule", "warnings", "isobit_version", "format_version", "files"})
      summary.erase(key);
    for (const char* key : {"setup", "output"}) summary["seconds"].erase(key);
    summary["results"] = options.folder.string();
  }
  fmt::print("{}", arguments.json ? to_json(summary) : to_listing(summary));
  return 0;
}

int check(const CaseArguments& arguments) {
  Value report = check_case(arguments.load(), arguments.device_request());
  if (!arguments.json) {
    for (const Value& warning : report.at("warnings").items()) warn(warning.text());
    for (const char* key : {"warnings", "memory_bytes"}) report.erase(key);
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

std::vector<Command> case_commands() {
  // One command runs in a process, so they can share their arguments.
  const auto given = std::make_shared<RunArguments>();
  return {{"run", "Run a case, and write its results into a folder",
           given->arguments(
               {{"-o,--output", &given->folder, "The folder; CASE's name with .results by default", "DIR"},
                {"--overwrite", &given->overwrite, "Replace the results that the folder holds"}}),
           [given] { return run(*given); }},
          {"check", "Validate a case, and say what would run and how much memory it needs",
           given->arguments(), [given] { return check(*given); }},
          {"convert", "Print another program's deck as a case file", given->source_arguments(),
           [given] { return convert(*given); }}};
}

}  // namespace isobit::app
