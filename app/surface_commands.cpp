#include <fmt/core.h>

#include <memory>

#include "case_arguments.hpp"
#include "command.hpp"
#include "isobit/io/json.hpp"
#include "isobit/run/modes.hpp"
#include "isobit/run/progress.hpp"

namespace isobit::app {
namespace {

struct ModesArguments : CaseArguments {
  surface::ModeStudy study;
};

void print_deviations(const Value& report) {
  fmt::print(
      "Deviation g of the pair statistic from the asynchronous mode, which is exact. Its own one-run value "
      "is "
      "the noise floor.\n\n{:<19}{:>6}{:>10}{:>10}{:>10}{:>11}{:>8}\n",
      "mode", "runs", "bias", "noise", "one run", "trials/s", "speed");
  const Value& modes = report.at("modes");
  for (const std::string& name : modes.keys()) {
    const Value& mode = modes.at(name);
    const auto cell = [&](const char* key) {
      return mode.find(key) != nullptr ? fmt::format("{:.5f}", mode.at(key).number()) : "";
    };
    fmt::print("{:<19}{:>6}{:>10}{:>10}{:>10}{:>11.2e}{:>8.2f}{}\n", name, mode.at("runs").integer(),
               cell("bias"), cell("bias_noise"), cell("one_run"), mode.at("trials_per_second").number(),
               mode.at("speed").number(),
               mode.at("converged").boolean()
                   ? ""
                   : fmt::format("  known only to {:.2g}", mode.at("half_width").number()));
  }
  const Value& others = report.at("not_run");
  if (!others.keys().empty()) fmt::print("\nNot run:\n");
  for (const std::string& name : others.keys()) fmt::print("{:<19}{}\n", name, others.at(name).text());
}

void print_coverages(const Value& report, const std::string& species) {
  fmt::print("\nCoverage of {}, with the standard error of its last digits\n{:<19}", species, "time");
  for (const Value& time : report.at("times").items()) fmt::print("{:>13.4g}", time.number());
  const Value& modes = report.at("modes");
  for (const std::string& name : modes.keys()) {
    const Value& series = modes.at(name).at("coverage").at(species);
    fmt::print("\n{:<19}", name);
    for (std::size_t index = 0; index < series.at("value").items().size(); ++index) {
      fmt::print("{:>13}", fmt::format("{:.5f}({:.0f})", series.at("value").items()[index].number(),
                                       1e5 * series.at("error").items()[index].number()));
    }
  }
  fmt::print("\n");
}

int modes(const ModesArguments& arguments) {
  surface::ModeStudy study = arguments.study;
  ProgressLine progress;
  study.on_progress = [&progress](double share) { progress.show(share); };
  const Value report = study_modes(arguments.load(), arguments.device_request(), study);
  progress.clear();
  if (arguments.json) {
    fmt::print("{}", to_json(report));
  } else {
    print_deviations(report);
    const std::vector<std::string>& species = report.at("modes").items()[0].at("coverage").keys();
    for (std::size_t state = 1; state < species.size(); ++state) print_coverages(report, species[state]);
  }
  for (const Value& mode : report.at("modes").items()) {
    if (!mode.at("converged").boolean())
      throw RunError("not every mode reached the tolerance; raise --most-runs or --tolerance");
  }
  return 0;
}

}  // namespace

std::vector<Command> surface_commands() {
  const auto given = std::make_shared<ModesArguments>();
  return {{"modes", "Say how far each approximate update mode of a surface is from the exact one",
           given->arguments(
               {{"--tolerance", &given->study.tolerance,
                 "Add runs until means are known this well; 0.001 by default", "X"},
                {"--confidence", &given->study.confidence, "The confidence of that; 0.99 by default", "P"},
                {"--most-runs", &given->study.most_runs, "The limit for each mode; 4096 by default", "N"}}),
           [given] { return modes(*given); }}};
}

}  // namespace isobit::app
