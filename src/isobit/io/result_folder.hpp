#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "isobit/io/fingerprint.hpp"
#include "isobit/io/result_file.hpp"
#include "isobit/io/staging_folder.hpp"
#include "isobit/io/stopwatch.hpp"

namespace isobit {

/// The version of summary.json and result.h5. Later releases open every earlier one.
inline constexpr int kFormatVersion = 1;

/// Records a run as the files of its output folder.
class ResultFolder : public Recorder {
 public:
  /// See StagingFolder for what is refused.
  ResultFolder(const std::filesystem::path& folder, bool overwrite);

  void array(const ArrayLayout& layout, ArrayValues values) override;
  void table(const std::string& name, const std::vector<Column>& columns) override;
  void text(const std::string& name, const std::string& lines) override;
  void picture(const std::string& name, const Map& map) override;

  /// The time that recording has taken so far.
  double seconds() const { return seconds_; }
  /// Completes result.h5, and returns the fingerprint.
  std::string close(const Value& resolved_case, const Value& report);
  /// Adds the list of files to `summary`, writes it, and makes everything visible.
  void publish(Value& summary);

 private:
  StagingFolder staging_;
  ResultFile arrays_;
  Fingerprint fingerprint_;
  std::set<std::string> tables_;
  double seconds_ = 0;
};

}  // namespace isobit
