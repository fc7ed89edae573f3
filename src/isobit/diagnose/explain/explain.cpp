#include "isobit/diagnose/explain/explain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isobit/diagnose/explain/noise.hpp"

namespace isobit::diagnose {
namespace {

Changes with(Changes changes, int index, bool value = true) { return changes.set(index, value); }

std::string brief(const Comparison& comparison) {
  std::int64_t count = 0;
  std::int64_t differing = 0;
  double largest = 0;
  for (const ArrayComparison& array : comparison.arrays) {
    if (!array.mismatch.empty()) return fmt::format("differ: {}: {}", array.name, array.mismatch);
    count += array.tally.count;
    differing += array.tally.differing;
    if (array.tally.largest_difference > 0)
      largest = std::max(largest, array.tally.largest_difference / array.tally.scale);
  }
  if (differing == 0) return "agree";
  return fmt::format("{} of {} values differ{}", differing, count,
                     largest > 0 ? fmt::format(", by up to {:.2g} of their scale", largest) : "");
}

class Investigation {
 public:
  explicit Investigation(const ExplainOptions& options) : options_(options), laboratory_(options) {}

  Explanation conclude() {
    const Comparison as_given = difference({});
    found_.notes = as_given.notes;
    record("as given", brief(as_given));
    for (const int side : {0, 1}) {
      found_.repeatable[side] = repeats(side, {});
      record(fmt::format("repeat the {} run", kSideNames[side]),
             found_.repeatable[side] ? "the same output" : "another output");
    }
    if (agree({})) {
      found_.verdict = Verdict::kAgree;
    } else if (const std::optional<Changes> cure = find_cure()) {
      describe_cure(smallest_within(*cure));
    } else {
      judge_by_noise();
    }
    if (options_.keep)
      found_.notes.push_back("each run's script, log and output are in " + laboratory_.folder().string());
    return std::move(found_);
  }

 private:
  void record(const std::string& action, const std::string& outcome) {
    found_.experiments.push_back({action, outcome});
    if (options_.on_experiment) options_.on_experiment(found_.experiments.back());
  }

  std::string failure(const Changes& changes) {
    for (const int side : {0, 1}) {
      const Run& run = laboratory_.run(side, changes);
      if (!run.failure.empty()) return fmt::format("the {} command {}", kSideNames[side], run.failure);
    }
    return "";
  }

  Comparison difference(const Changes& changes) {
    return laboratory_.compare_runs(laboratory_.run(0, changes), laboratory_.run(1, changes));
  }

  bool same(const Run& a, const Run& b) {
    return a.failure.empty() && b.failure.empty() && laboratory_.compare_runs(a, b).equal();
  }

  bool repeats(int side, const Changes& changes) {
    return same(laboratory_.run(side, changes), laboratory_.run(side, changes, 1));
  }

  // A side that varies from run to run may agree once by chance.
  bool agree(const Changes& changes) {
    if (!failure(changes).empty() || !difference(changes).equal()) return false;
    return (found_.repeatable[0] || repeats(0, changes)) && (found_.repeatable[1] || repeats(1, changes));
  }

  bool try_out(const std::string& action, const Changes& changes) {
    const std::string failed = failure(changes);
    const bool agreed = agree(changes);
    const std::string outcome = failed.empty() ? brief(difference(changes)) : failed;
    record(action, outcome == "agree" && !agreed ? "agree, but not when repeated" : outcome);
    return agreed;
  }

  std::optional<Changes> find_cure() {
    for (int index = 0; index < kChangeCount; ++index) {
      const Changes more = with(workable_, index);
      if (try_out(fmt::format("{}{}", workable_.any() ? "and " : "", change(index).action), more))
        return more;
      if (failure(more).empty()) {
        workable_ = more;
      } else if (index != kOneThread) {
        untried_.emplace_back(change(index).action);
      }
    }
    // One thread may break a kernel that counts on its launch's size.
    const Changes threaded = with(workable_, kOneThread, false);
    if (!workable_[kOneThread] || !try_out("all that, with the threads as given", threaded))
      return std::nullopt;
    Changes first_few;
    for (int index = 0; index < kChangeCount && !agree(first_few); ++index)
      first_few[index] = threaded[index];
    return first_few;
  }

  // The last change was needed. It often suffices; if not, drop each of the others that can go.
  Changes smallest_within(Changes cure) {
    int last = kChangeCount - 1;
    while (!cure[last]) --last;
    if (cure.count() > 1 && try_out(fmt::format("only {}", change(last).action), with({}, last)))
      return with({}, last);
    for (int index = last; index-- > 0 && cure.count() > 2;) {
      if (cure[index] && try_out(fmt::format("without: {}", change(index).action), with(cure, index, false)))
        cure.reset(index);
    }
    return cure;
  }

  void advise(const Changes& changes) {
    const std::string headers = laboratory_.headers();
    for (const int side : {0, 1}) {
      found_.flags[side] =
          laboratory_.command(side).flags(changes, is_plain_word(headers) ? headers : '"' + headers + '"');
      found_.edits[side] = laboratory_.command(side).edits(changes);
    }
  }

  void describe_cure(const Changes& cure) {
    found_.verdict = Verdict::kCured;
    advise(cure);
    for (int index = 0; index < kChangeCount; ++index) {
      const auto acts_on = [&](int side) {
        return (index == kOneThread && !found_.repeatable[side]) ||
               !same(laboratory_.run(side, cure), laboratory_.run(side, with(cure, index, false)));
      };
      if (cure[index]) found_.causes.push_back({index, {acts_on(0), acts_on(1)}});
    }
    // One thread also hides a race, or a slip in sharing out the work.
    const Changes threaded = with(cure, kOneThread, false);
    if (!cure[kOneThread] || !failure(threaded).empty()) return;
    const RoundingNoise noise(laboratory_, cure);
    if (weigh(noise, threaded) >= kBugRatio) {
      found_.verdict = Verdict::kParallelBug;
      found_.remaining = difference(threaded);
    }
  }

  // The difference under `changes`, over the noise; 0 if that is unknown.
  double weigh(const RoundingNoise& noise, const Changes& changes) {
    if (!noise.is_measured()) {
      found_.notes.push_back("the rounding noise could not be measured: " + noise.obstacle());
      return 0;
    }
    const NoiseMeasure measure = noise.measure(difference(changes));
    found_.noise = measure;
    record("rerun on the CPU in other rounding modes",
           fmt::format("{} moves by {:.2g}", measure.array, measure.noise));
    return measure.ratio();
  }

  void judge_by_noise() {
    const Changes threaded = with(workable_, kOneThread, false);
    const Changes judged = failure(threaded).empty() ? threaded : workable_;
    advise(judged);
    found_.remaining = difference(judged);
    const RoundingNoise noise(laboratory_, workable_);
    const double ratio = weigh(noise, judged);
    const bool varies = !repeats(0, workable_) || !repeats(1, workable_);
    for (const std::string& action : untried_)
      found_.notes.push_back(fmt::format("\"{}\" could not be tried, so that cause may remain", action));
    if (!found_.noise || ratio >= kBugRatio) {
      if (varies) {
        found_.verdict = Verdict::kUnrepeatable;
      } else if (found_.noise) {
        found_.verdict = noise.measure(difference(workable_)).ratio() <= kRoundingRatio
                             ? Verdict::kParallelBug
                             : Verdict::kBug;
      }
    } else if (found_.noise->noise > 0.1 * found_.noise->scale && ratio > 1e-3) {
      found_.notes.emplace_back(
          "rounding alone changes the leading digit, which would hide a bug; compare a shorter run");
    } else if (ratio <= kRoundingRatio) {
      found_.verdict = Verdict::kOrder;
    }
    if (is_opaque(*found_.remaining)) {
      found_.verdict = Verdict::kInconclusive;
      found_.noise.reset();
      found_.notes.emplace_back(
          "the output is binary, so its difference has no size; give --raw, or write text, .npy or HDF5");
    }
  }

  static bool is_opaque(const Comparison& comparison) {
    return std::ranges::any_of(comparison.arrays, [](const ArrayComparison& array) {
      return array.type == "binary" && !array.equal();
    });
  }

  const ExplainOptions& options_;
  Laboratory laboratory_;
  Explanation found_;
  Changes workable_;  // all the changes under which both commands still succeed
  std::vector<std::string> untried_;
};

}  // namespace

Explanation explain(const ExplainOptions& options) { return Investigation(options).conclude(); }

}  // namespace isobit::diagnose
