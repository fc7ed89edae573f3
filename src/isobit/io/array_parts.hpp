#pragma once

#include <map>
#include <memory>

#include "isobit/io/archive.hpp"
#include "isobit/io/result_file.hpp"
#include "isobit/io/staging_folder.hpp"
#include "isobit/io/write_queue.hpp"

namespace isobit {

/// A run's arrays on their way into result.h5. An HDF5 file that is being written does not outlast a kill,
/// so each checkpoint closes one as a part, and the parts are joined at the end. Without one nothing is
/// copied.
class ArrayParts {
 public:
  explicit ArrayParts(const StagingFolder& folder) : folder_(folder) {}

  /// As WriteQueue::allow.
  void write_behind(const Device& host, std::size_t most_bytes) { writes_.allow(host, most_bytes); }
  /// As Recorder::array.
  void append(const ArrayLayout& layout, const ArrayValues& values);
  /// Closes the part that is being written, if there is one.
  void seal();
  /// Brings all values so far into one open part. It is the only one that `keep` then saves, under the
  /// name that `close` gives it.
  void join();
  /// Completes result.h5. `attributes` is a table of texts and integers.
  void close(const Value& attributes);

  /// What the parts hold. Save only after `seal` or `join`.
  void keep(Archive archive);
  /// The files that `keep` names.
  std::vector<std::string> files() const;
  /// The name that a part must take for the run to go on. It frees result.h5 for the new result.
  static std::string name_to_go_on(const std::string& file);
  void go_on();

 private:
  struct Array {
    ArrayLayout layout;
    std::uint8_t type = 0;  ///< the alternative of ArrayValues
  };
  struct Part {
    std::string file;
    /// The values of each of the first arrays.
    std::vector<std::int64_t> counts;
  };

  void open();
  void write(const ArrayLayout& layout, std::span<const std::string> texts);
  template <class Number>
  void write(const ArrayLayout& layout, std::span<const Number> numbers);
  void copy_part(const Part& part);

  const StagingFolder& folder_;
  std::vector<Array> arrays_;
  std::map<std::string, std::size_t> indices_;
  std::vector<Part> parts_;
  /// The last part, while it is being written.
  std::unique_ptr<ResultFile> open_;
  std::string open_name_;
  /// Last, so that its thread ends before what it writes to.
  WriteQueue writes_;
};

}  // namespace isobit
