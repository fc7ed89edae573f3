#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "isobit/diagnose/explain/explain.hpp"

namespace isobit::diagnose {
namespace {

struct Wording {
  const char* key;
  const char* text;
};

Wording wording(Verdict verdict) {
  switch (verdict) {
    case Verdict::kAgree: return {"agree", "The two agree as given."};
    case Verdict::kCured:
      return {"cured", "The two agree bit for bit after these changes, none of which can be left out:"};
    case Verdict::kOrder:
      return {"order",
              "No change makes the two agree, but what is left is of the size of rounding noise.\n"
              "That points to the order of operations, such as a tree sum against a serial sum. Use one "
              "order on\n"
              "both sides, or isobit's exact sum. A fault smaller than the noise cannot be seen this way."};
    case Verdict::kBug:
      return {
          "bug",
          "No change makes the two agree, and what is left is far larger than rounding noise.\n"
          "That points to a bug: the two compute different things. Start from the first difference above."};
    case Verdict::kParallelBug:
      return {
          "parallel_bug",
          "On one thread the two agree to rounding; on many, they differ by far more than rounding noise.\n"
          "That points to a bug in the parallel code: a race, or a slip in sharing out the work."};
    case Verdict::kUnrepeatable:
      return {
          "unrepeatable",
          "A program does not repeat its own output, even with all the changes. Look for a time or an "
          "address in\n"
          "the output (leave it out with --ignore), an unseeded generator, uninitialised memory, or a race."};
    default:
      return {"inconclusive",
              "No change makes the two agree, and the noise does not tell rounding from a fault."};
  }
}

std::string noise_text(const NoiseMeasure& measure) {
  if (!measure.mismatch.empty())
    return fmt::format("In {}, {}; no rounding mode does that.\n", measure.array, measure.mismatch);
  return fmt::format("In {}, the difference is {:.2g} and the rounding noise {:.2g}: a ratio of {:.2g}.\n",
                     measure.array, measure.difference, measure.noise, measure.ratio());
}

std::string cure_text(const Explanation& explanation) {
  std::string text;
  for (const auto& [index, acts_on] : explanation.causes) {
    const char* sides = acts_on[0] == acts_on[1] ? "both sides" : acts_on[0] ? "the left" : "the right";
    text += fmt::format("  - {} (changes {}): {}\n", change(index).action, sides, change(index).cause);
  }
  if (explanation.causes.at(0).change == kOneThread) {
    text += "To agree on many threads, replace the reductions and atomic additions by isobit's exact sum.\n";
  }
  return text;
}

std::string flags_text(const Explanation& explanation) {
  std::string text;
  for (const int side : {0, 1}) {
    if (!explanation.flags[side].empty())
      text += fmt::format("  {:<7}{}\n", kSideNames[side], explanation.flags[side]);
    for (const std::string& edit : explanation.edits[side]) text += fmt::format("         and {}\n", edit);
  }
  return text.empty() ? "" : "Flags that keep them so:\n" + text;
}

}  // namespace

std::string to_text(const Explanation& explanation) {
  std::string text = "\n";
  if (explanation.remaining) {
    Comparison differing = *explanation.remaining;
    differing.notes.clear();
    text += "What is left with the other causes removed:\n" + to_text(differing) + "\n";
  }
  text += fmt::format("{}\n", wording(explanation.verdict).text);
  if (explanation.verdict == Verdict::kCured) text += cure_text(explanation) + flags_text(explanation);
  if (explanation.noise) text += noise_text(*explanation.noise);
  for (const std::string& note : explanation.notes) text += "Note: " + note + "\n";
  return text;
}

Value to_value(const Explanation& explanation) {
  Value value;
  value["verdict"] = wording(explanation.verdict).key;
  value["causes"] = Value::array();
  for (const Cause& cause : explanation.causes) value["causes"].push_back(change(cause.change).key);
  for (const int side : {0, 1}) {
    Value& of_side = value[kSideNames[side]];
    of_side["repeatable"] = explanation.repeatable[side];
    of_side["flags"] = explanation.flags[side];
    of_side["edits"] = explanation.edits[side];
    of_side["changed_by"] = Value::array();
    for (const Cause& cause : explanation.causes) {
      if (cause.acts_on[side]) of_side["changed_by"].push_back(change(cause.change).key);
    }
  }
  if (const auto& measure = explanation.noise) {
    value["noise"]["array"] = measure->array;
    value["noise"]["difference"] = measure->difference;
    value["noise"]["noise"] = measure->noise;
    if (std::isfinite(measure->ratio())) value["noise"]["ratio"] = measure->ratio();
  }
  for (const auto& [action, outcome] : explanation.experiments)
    value["experiments"].push_back(std::vector{action, outcome});
  if (explanation.remaining) value["remaining"] = to_value(*explanation.remaining);
  value["notes"] = explanation.notes;
  return value;
}

}  // namespace isobit::diagnose
