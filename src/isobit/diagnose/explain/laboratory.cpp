#include "isobit/diagnose/explain/laboratory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "isobit/diagnose/explain/headers.hpp"
#include "isobit/io/stopwatch.hpp"
#include "isobit/io/text_file.hpp"

namespace isobit::diagnose {
namespace {

namespace fs = std::filesystem;

bool holds_output(const fs::path& folder) {
  return std::any_of(fs::recursive_directory_iterator(folder), {}, [](const fs::directory_entry& entry) {
    return entry.is_regular_file() && entry.file_size() > 0 && !is_built_file(entry);
  });
}

}  // namespace

Laboratory::Laboratory(const ExplainOptions& options)
    : options_(options),
      commands_{BuildCommand(options.commands[0], "--left"), BuildCommand(options.commands[1], "--right")},
      headers_(find_headers(options.headers)) {
  if (options.keep) work_.keep();
  // A name that needs no quotes, wherever the headers are.
  fs::create_directory_symlink(headers_, folder() / "headers");
  append_to_file(folder() / "stop.h", "#error isobit checks that its flags reach the compiler\n");
  limits_.fill(options.timeout.value_or(INFINITY));
  for (const int side : {0, 1}) {
    const Stopwatch watch;
    const Run& as_given = run(side, {});
    if (!as_given.failure.empty())
      throw InputError(fmt::format("the {} command {}", kSideNames[side], as_given.failure));
    // One GPU thread can take days over what the whole GPU does in a second.
    limits_[side] = options.timeout.value_or(std::max(60.0, 30 * watch.seconds()));
    if (run_once(side, {.include = folder() / "stop.h"}, "flags-check").failure.empty()) {
      throw InputError(
          fmt::format("the {} command ignores {{flags}}, or runs an old build; make it compile each time "
                      "(make -B) and stop if that fails",
                      kSideNames[side]));
    }
  }
}

const Run& Laboratory::run(int side, const Changes& changes, int repeat) {
  return run_once(side, {changes}, repeat == 0 ? "" : fmt::format("repeat-{}", repeat));
}

const Run& Laboratory::run_rounding(int side, const Changes& changes, const std::string& mode) {
  const fs::path header = folder() / (mode + ".h");
  if (!fs::exists(header)) {
    // Threads inherit the mode from the one that starts them.
    append_to_file(header, fmt::format("#include <fenv.h>\n__attribute__((constructor)) static void "
                                       "isobit_round(void) {{ fesetround({}); }}\n",
                                       mode));
  }
  return run_once(side, {.changes = changes, .include = header, .host_flag = "-frounding-math"}, mode);
}

const Run& Laboratory::run_once(int side, Filling filling, const std::string& label) {
  std::string name = kSideNames[side];
  for (int index = 0; index < kChangeCount; ++index)
    name += filling.changes[index] ? fmt::format("-{}", change(index).key) : "";
  name += label.empty() ? "" : "-" + label;
  if (const auto known = runs_.find(name); known != runs_.end()) return known->second;

  Run& run = runs_[name];
  run.folder = folder() / name;
  fs::create_directory(run.folder);
  // Every run writes to one place, since a program may print the name of its output.
  const fs::path stage = folder() / "run";
  fs::create_directory(stage);
  filling.headers = folder() / "headers";
  filling.out = stage / "out";
  const std::string script = commands_[side].script(filling);
  const fs::path log = folder() / (name + ".log");
  append_to_file(folder() / (name + ".sh"), script + "\n");
  run.failure = run_shell(script, log, limits_[side]);
  fs::rename(stage, run.folder);
  if (run.failure.empty() && !holds_output(run.folder)) run.failure = "wrote nothing to {out}";
  if (!run.failure.empty()) run.failure += log_excerpt(log);
  return run;
}

Comparison Laboratory::compare_runs(const Run& first, const Run& second) const {
  CompareOptions options = options_.comparing;
  options.skip_builds = true;
  return compare(first.folder, second.folder, options);
}

}  // namespace isobit::diagnose
