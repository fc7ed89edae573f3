#pragma once

#include <filesystem>
#include <memory>

#include "isobit/io/recorder.hpp"
#include "isobit/io/value.hpp"

namespace isobit {

/// Writes result.h5, with netCDF-4's conventions for dimensions so that xarray opens it. Throws RunError.
class ResultFile {
 public:
  explicit ResultFile(const std::filesystem::path& path);
  ~ResultFile();

  /// As Recorder::array.
  void append(const ArrayLayout& layout, const ArrayValues& values);
  /// Completes the file. `attributes` is a table of texts and integers.
  void close(const Value& attributes);
  /// Leaves a file that can be read, though its arrays may be short of values.
  void close_unfinished();

 private:
  class Writer;
  std::unique_ptr<Writer> writer_;
};

}  // namespace isobit
