#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "isobit/io/archive.hpp"
#include "isobit/io/mapped_file.hpp"
#include "isobit/io/setting.hpp"
#include "isobit/solver/solver.hpp"

namespace isobit {

/// The `[checkpoint]` table. It never changes a result.
struct CheckpointPolicy {
  /// Seconds of wall-clock time.
  double interval = 600;
  std::optional<double> wall_time;
  bool at_end = true;
};

CheckpointPolicy read_checkpoint_policy(const Setting& root);

/// What a checkpoint holds of its case, to tell whether it is resumed with the same.
class CaseRecord {
 public:
  CaseRecord(const Setting& root, const Plan& plan);
  explicit CaseRecord(const Archive& checkpoint) { keep(checkpoint); }

  void keep(const Archive& checkpoint);
  /// The release that saved it.
  const std::string& version() const { return version_; }

  /// The case with what it leaves open as it was decided at first. Throws InputError if it is another case.
  Setting resumed(const Setting& root) const;
  /// Takes note of the files that have been read for a case.
  void note_inputs(const Setting& root, const Device& host);
  /// Throws InputError if one of those is not as it was.
  void require_inputs_of(const CaseRecord& earlier, const Setting& root) const;
  /// Takes note of Solver::settled, for a run that may have gone on from `earlier`.
  void note_settled(Value settled, const std::optional<CaseRecord>& earlier);

 private:
  using Texts = std::map<std::string, std::string>;

  bool is_free(const std::string& key) const;
  bool binds(const Texts& given) const;

  std::string version_ = ISOBIT_VERSION;
  /// By dotted key.
  Texts settings_;
  Value defaults_;
  Value settled_;
  /// The run has been extended, so `settled_` overrides its case.
  bool is_bound_ = false;
  std::vector<std::string> end_keys_;
  /// By the name in the case.
  std::map<std::string, FileStamp> inputs_;
};

}  // namespace isobit
