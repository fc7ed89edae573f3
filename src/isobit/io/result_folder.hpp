#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "isobit/compute/device.hpp"
#include "isobit/io/array_parts.hpp"
#include "isobit/io/checkpoint_file.hpp"
#include "isobit/io/fingerprint.hpp"

namespace isobit {

/// Records a run as the files of its output folder, and keeps its checkpoints there.
class ResultFolder : public Recorder {
 public:
  /// See StagingFolder for what is refused.
  explicit ResultFolder(const std::filesystem::path& folder, FolderUse use = {});

  /// The threads of `host` share the hashing and copying. Arrays and checkpoints may each have `most_behind`
  /// bytes waiting for a thread of their own to write them. Call it before anything is recorded.
  void use_threads(const Device& host, std::size_t most_behind);

  void array(const ArrayLayout& layout, ArrayValues values) override;
  void table(const std::string& name, const std::vector<Column>& columns) override;
  void text(const std::string& name, const std::string& lines) override;
  void picture(const std::string& name, const Map& map) override;
  /// The time that recording has taken so far.
  double seconds() const { return seconds_; }

  /// Starts a checkpoint with what has been recorded. The run's state goes into the sink.
  Archive::Sink begin_checkpoint();
  /// Makes that the folder's checkpoint.
  void commit_checkpoint();
  /// Takes up what had been recorded at a checkpoint. Throws InputError if a file is not as it was then.
  /// Returns whether a new checkpoint must follow, as files have been taken from a finished result.
  bool restore(Archive checkpoint);

  /// Stands between the pieces of a run and its report. With `checkpoint`, it starts the one that is
  /// published with the result, and returns the sink for the state.
  Archive::Sink begin_report(bool checkpoint);
  /// Completes result.h5, and returns the fingerprint.
  std::string close(const Value& resolved_case, const Value& report);
  /// Adds the list of files to `summary`, writes it, and makes everything visible.
  void publish(Value& summary);

 private:
  Archive::Sink start_checkpoint();
  Archive::Sink checkpoint_sink();
  void stamp(const std::string& name);
  std::filesystem::path intact_copy(const std::string& name, const FileStamp& stamp) const;

  Device host_ = Device::cpu();
  std::size_t most_behind_ = 0;
  StagingFolder staging_;
  ArrayParts arrays_;
  Fingerprint fingerprint_;
  /// The tables, texts and pictures, and in the end all files.
  std::set<std::string> files_;
  /// The files of the last checkpoint, as they were then.
  std::map<std::string, FileStamp> stamps_;
  std::unique_ptr<CheckpointWriter> checkpoint_;
  /// Whether a checkpoint has made this a long run, whose files are worth waiting for the disk.
  bool durable_ = false;
  double seconds_ = 0;
};

}  // namespace isobit
