#include "isobit/surface/reading/surface_case.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "isobit/surface/observing/records.hpp"
#include "isobit/surface/reading/engine_choice.hpp"
#include "isobit/surface/reading/mechanism_reader.hpp"
#include "isobit/surface/reading/output_reader.hpp"
#include "isobit/surface/reading/start_reader.hpp"

namespace isobit::surface {
namespace {

void require_constant_conditions(const Setting& setting, const Model& model) {
  if (model.conditions.ramp != 0)
    setting.fail("needs a steady state, which a temperature ramp does not have");
}

Until read_until(const Setting& setting, const Model& model) {
  require_constant_conditions(setting, model);
  if (setting.is_word("steady")) return {};
  if (!setting.is_table())
    setting.fail(R"(must be "steady", or a table such as { tof = "CO2", error = 0.01 })");
  setting.allow_only({"tof", "error"});
  const Setting error = setting["error"];
  if (error.positive() >= 1) error.fail("is a share of the TOF, such as 0.01 for 1 %; use one below 1");
  return {find_gas(model, setting["tof"].text(), setting["tof"]), error.positive()};
}

void read_limits(const Setting& run, SurfaceCase& surface) {
  constexpr std::int64_t kMostEvents = std::int64_t{1} << 53;
  if (!run.has("time") && !run.has("events")) {
    run.fail(std::string(run.has("until") ? "`until` may never be met, so the run" : "the run") +
             " needs a limit; give `time` or `events`, for example with --set run.time=...");
  }
  if (const auto time = run.find("time")) surface.time = time->positive();
  if (const auto events = run.find("events"))
    surface.events = static_cast<double>(events->integer(1, kMostEvents));
  if (const auto until = run.find("until")) surface.until = read_until(*until, surface.model);
}

void read_average_from(const Setting& run, SurfaceCase& surface) {
  if (surface.may_end_early() && !run.has("average_from")) return;
  const Setting setting = run.get("average_from", surface.time / 2);
  double from = setting.non_negative();
  double end = surface.time;
  const Dynamics& dynamics = surface.dynamics;
  if (dynamics.mode != Mode::kAsynchronous && from < end) {
    // Rates need whole stages to be measured over.
    from = std::floor(from / dynamics.slot_time * (1 + 0x1p-48)) * dynamics.slot_time;
    end = dynamics.time_reached(end);
  }
  if (from >= end) {
    setting.fail(fmt::format(
        "must be before run.time, which is {}; lower it, or leave it out for the second half", end));
  }
  surface.average_from = from;
}

RateControl read_rate_control(const Setting& table, const SurfaceCase& surface) {
  const Model& model = surface.model;
  table.allow_only({"tof", "factor", "steps"});
  require_constant_conditions(table, model);
  if (surface.dynamics.mode != Mode::kAsynchronous) table.fail("needs the exact mode");
  const Setting factor = table.get("factor", 1.5);
  if (factor.number() <= 1 || factor.number() > 10) factor.fail("must be above 1, and 10 at most");
  RateControl control{find_gas(model, table["tof"].text(), table["tof"]), factor.number()};
  const auto add = [&](int step) {
    if (const int reverse = model.reactions[step].reverse; reverse >= 0) step = std::min(step, reverse);
    if (std::ranges::count(control.steps, step) == 0) control.steps.push_back(step);
  };
  for (const Setting& name : table.get("steps", Value::array()).items()) {
    const auto step = static_cast<int>(name.choice(reaction_names(model)));
    if (model.reactions[step].instant) name.fail("is instant, so it has no rate to change");
    add(step);
  }
  for (int step = 0; !table.has("steps") && step < std::ssize(model.reactions); ++step) {
    if (!model.reactions[step].instant) add(step);
  }
  if (control.steps.empty()) table.fail("needs at least one step");
  return control;
}

}  // namespace

void set_seed(SurfaceCase& surface, std::uint64_t seed) {
  surface.seed = seed;
  // A run must not meet again the random numbers that made its start.
  if (surface.start.result) seed ^= surface.start.result->stamp;
  if (surface.start.array) seed ^= surface.start.array->stamp;
  surface.dynamics.seed = seed;
  surface.dynamics.random = Random(seed);
}

SurfaceCase read_surface_case(const Setting& root, bool for_trials) {
  std::vector<std::string> keys(kModelKeys.begin(), kModelKeys.end());
  keys.insert(keys.end(), {"start", "run", "output", "rate_control"});
  root.allow_only(keys);
  SurfaceCase surface{.model = read_model(root), .size_location = root["lattice"].get("size", 0).location()};
  surface.start = read_start(root.section("start"), surface.model);

  const Setting run = root.section("run");
  run.allow_only({"time", "events", "until", "average_from", "seed", "mode", "template", "check_stiffness"});
  read_limits(run, surface);
  const Setting output = root.section("output");
  const char* counts_events = surface.events < kNever
                                  ? "it has a limit on events"
                                  : (samples_by_events(output) ? "it samples by events" : "");
  choose_engine(root, counts_events, for_trials, surface);
  read_average_from(run, surface);
  surface.output = read_output(output, surface);
  if (const auto table = root.find("rate_control")) surface.rate_control = read_rate_control(*table, surface);
  surface.checks_stiffness = run.get("check_stiffness", true).boolean() && surface.model.stiffness;
  return surface;
}

}  // namespace isobit::surface
