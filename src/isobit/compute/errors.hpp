#pragma once

#include <stdexcept>
#include <string>

namespace isobit {

/// Where a piece of input was written. Line 0 means the file as a whole.
struct Location {
  std::string file;
  int line = 0;
};

/// The user's input is wrong (exit status 2). The message names the cause and what to do.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const Location& where, const std::string& message)
      : std::runtime_error(prefix(where) + message) {}

 private:
  static std::string prefix(const Location& where) {
    if (where.file.empty()) return "";
    return where.file + (where.line > 0 ? ":" + std::to_string(where.line) : "") + ": ";
  }
};

/// A run on valid input failed (exit status 1): it did not converge, met a NaN, or lost its device or disk.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The machine failed, not the case: another try may succeed.
class GpuError : public RunError {
 public:
  using RunError::RunError;
};

}  // namespace isobit
