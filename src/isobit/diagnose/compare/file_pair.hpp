#pragma once

#include "isobit/diagnose/compare/compare.hpp"

namespace isobit::diagnose {

/// Two files being compared, and where the findings go.
struct FilePair {
  std::filesystem::path left, right;
  /// Their name within the folders, or nothing if they were given directly.
  std::string name;
  const CompareOptions& options;
  Comparison& comparison;

  std::string full_name(const std::string& array) const;
  bool ignores(const std::string& array) const;
  /// The reference stays valid. Arrays that are ignored are dropped at the end.
  ArrayComparison& add(const std::string& array, std::string type = "") const;
  void add_one_sided(const std::string& array, bool on_left) const;
  void note(const std::string& remark) const;
};

/// Whether a column or a dimension is named as times are.
bool names_time(std::string name);

void compare_array_files(const FilePair& pair, const ArrayFile& left, const ArrayFile& right);
/// The numbers of a text, in their order, against the only array of a file.
void compare_array_with_text(const FilePair& pair, bool array_on_left);
void compare_tables(const FilePair& pair);
void compare_texts(const FilePair& pair);
void compare_binaries(const FilePair& pair);

/// Whether it is the result.h5 of an isobit run.
bool is_run(const ArrayFile& file);
/// The settings and the reported results, which a result.h5 holds as attributes.
void compare_runs(const FilePair& pair, const ArrayFile& left, const ArrayFile& right);
/// Where the runs ran. The rest of a summary.json is timings, or is in result.h5 too.
void compare_summaries(const FilePair& pair);

}  // namespace isobit::diagnose
