#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace isobit {

inline constexpr const char* kSummaryFile = "summary.json";

/// Holds a run's files out of sight until all are whole, so that a failed run costs no earlier result.
class StagingFolder {
 public:
  /// Claims `folder`, making it if need be. Throws InputError if another run has it, or if it holds
  /// something that a run could replace and `overwrite` is not set.
  StagingFolder(std::filesystem::path folder, bool overwrite);
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;
  ~StagingFolder();

  /// Where to write the file that will be `name`.
  std::filesystem::path path(const std::string& name) const { return staging_ / name; }
  /// The names written so far, sorted.
  std::vector<std::string> names() const;
  /// Replaces the folder's earlier result with these files. The summary goes first and comes last, so a
  /// folder that has one is complete.
  void publish();

 private:
  void claim(bool overwrite);
  void remove_earlier_result() const;

  std::filesystem::path folder_;
  std::filesystem::path staging_;
  bool made_folder_ = false;
  int lock_ = -1;
};

}  // namespace isobit
