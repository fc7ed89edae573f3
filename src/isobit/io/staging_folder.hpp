#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace isobit {

inline constexpr const char* kSummaryFile = "summary.json";
inline constexpr const char* kArrayFile = "result.h5";
inline constexpr const char* kCheckpointFile = "checkpoint.bin";
// For ParaView.
inline constexpr const char* kFieldsFile = "result.xdmf";
inline constexpr const char* kSnapshotsFile = "snapshots.xdmf";
inline constexpr const char* kViewFile = "paraview.h5";

/// What a run may do with what its folder holds.
struct FolderUse {
  bool overwrite = false;
  /// To go on from its checkpoint, if it has one.
  bool resume = false;
};

/// The checkpoint of a folder's unfinished run, or else that of its result.
std::optional<std::filesystem::path> find_checkpoint(const std::filesystem::path& folder);

/// Holds a run's files apart until all are whole, so that a failed run costs no earlier result.
/// They outlast this only while there is a checkpoint among them.
class StagingFolder {
 public:
  /// Claims `folder`, making it if need be. Throws InputError if another run has it, or if it holds
  /// something that this run could replace and `use` does not allow that.
  StagingFolder(std::filesystem::path folder, FolderUse use);
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;
  ~StagingFolder();

  /// Where to write the file that will be `name`.
  std::filesystem::path path(const std::string& name) const { return staging_ / name; }
  std::filesystem::path published_path(const std::string& name) const { return folder_ / name; }
  /// The names written so far, sorted.
  std::vector<std::string> names() const;
  /// Replaces the folder's earlier result with these files and the summary. The summary goes first and
  /// comes last, so a folder that has one is complete.
  void publish(const std::vector<std::string>& names);

 private:
  void claim(FolderUse use);
  void refuse_to_replace(FolderUse use) const;
  void remove_earlier_result() const;

  std::filesystem::path folder_;
  std::filesystem::path staging_;
  bool made_folder_ = false;
  bool published_ = false;
  int lock_ = -1;
};

}  // namespace isobit
