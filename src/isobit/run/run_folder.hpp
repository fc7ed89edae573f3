#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "isobit/io/result_folder.hpp"
#include "isobit/run/checkpoints.hpp"
#include "isobit/run/placement.hpp"

namespace isobit {

/// A run's output folder as each of its ranks sees it: all read its checkpoint, and the first writes.
/// Every rank makes the same calls.
class RunFolder {
 public:
  /// To resume, the folder is claimed at once and its checkpoint is read. Throws InputError.
  RunFolder(std::filesystem::path path, FolderUse use, const Device& host);

  /// What the checkpoint to go on from holds of its case, if there is one.
  const std::optional<CaseRecord>& earlier_case() const { return earlier_case_; }
  /// Claims the folder for a case that has been read, and the device that will run it.
  void open(const Setting& root, const Plan& plan, const Sharing& sharing);
  /// Brings a solver that has just started, and the records, to the checkpoint.
  void restore(Solver& solver);

  Recorder& recorder();
  /// The time that recording and checkpoints have taken so far.
  double seconds() const { return seconds_ + (results_ ? results_->seconds() : 0); }
  void save(Solver& solver);
  /// Comes before the solver concludes.
  void begin_report(Solver& solver, bool checkpoint);
  /// Null on all but the first rank.
  ResultFolder* results() { return results_ ? &*results_ : nullptr; }

 private:
  void save_state(Solver& solver, Archive::Sink sink);

  std::filesystem::path path_;
  FolderUse use_;
  /// The run's ranks, and the threads of this one.
  Device host_;
  std::optional<ResultFolder> results_;
  std::optional<CheckpointReader> checkpoint_;
  std::optional<CaseRecord> earlier_case_;
  std::unique_ptr<CaseRecord> case_;
  /// The case, while its files are still to be noted. A run without checkpoints need not read them again.
  std::optional<Setting> unnoted_;
  double seconds_ = 0;
};

}  // namespace isobit
