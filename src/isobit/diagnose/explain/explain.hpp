#pragma once

#include <functional>

#include "isobit/diagnose/compare/compare.hpp"
#include "isobit/diagnose/explain/changes.hpp"

namespace isobit::diagnose {

inline constexpr std::array kSideNames{"left", "right"};

struct Experiment {
  std::string action;
  std::string outcome;
};

struct ExplainOptions {
  std::array<std::string, 2> commands;
  CompareOptions comparing;
  std::filesystem::path headers;
  std::optional<double> timeout;
  bool keep = false;
  std::function<void(const Experiment&)> on_experiment;
};

enum class Verdict : std::uint8_t {
  kAgree,
  kCured,         ///< by the changes in `causes`
  kOrder,         ///< what is left is of the size of rounding noise
  kBug,           ///< what is left is far larger
  kParallelBug,   ///< far larger, but not on one thread
  kUnrepeatable,  ///< a side differs from itself, by far more than noise
  kInconclusive,
};

/// How a difference stands to the rounding noise, in the array where it is furthest above it.
struct NoiseMeasure {
  std::string array;
  double difference = 0;
  double noise = 0;
  double scale = 0;
  /// Set if the outputs differ in more than their numbers.
  std::string mismatch;

  double ratio() const;
};

struct Cause {
  int change;
  /// Whether the change alters each side's output.
  std::array<bool, 2> acts_on;
};

struct Explanation {
  Verdict verdict = Verdict::kInconclusive;
  std::vector<Experiment> experiments;
  std::array<bool, 2> repeatable{true, true};
  /// The smallest set of changes that makes the sides agree, if there is one.
  std::vector<Cause> causes;
  /// For each side, the flags and the other edits that make those changes; without a cure, all the changes.
  std::array<std::string, 2> flags;
  std::array<std::vector<std::string>, 2> edits;
  std::optional<NoiseMeasure> noise;
  /// What the changes could not remove.
  std::optional<Comparison> remaining;
  std::vector<std::string> notes;

  /// Whether rounding accounts for all that differs.
  bool is_harmless() const {
    return verdict == Verdict::kAgree || verdict == Verdict::kCured || verdict == Verdict::kOrder;
  }
};

/// Finds by experiment why two builds of a program disagree. Throws InputError if a command fails as given.
Explanation explain(const ExplainOptions& options);

/// The conclusion; the experiments have been reported as they were made.
std::string to_text(const Explanation& explanation);
Value to_value(const Explanation& explanation);

}  // namespace isobit::diagnose
