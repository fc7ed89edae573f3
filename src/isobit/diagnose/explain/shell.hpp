#pragma once

#include <filesystem>
#include <string>

namespace isobit::diagnose {

/// Runs a script with `sh -e`, without input and with all its output in `log`. Returns how it failed, or
/// nothing. Past the time limit, everything that it started is killed. On an interrupt too, and RunError is
/// thrown.
std::string run_shell(const std::string& script, const std::filesystem::path& log, double limit_seconds);

/// The lines of a log that best say what went wrong.
std::string log_excerpt(const std::filesystem::path& log);

/// Whether a shell takes it as one word without quotes.
bool is_plain_word(const std::string& text);

/// An empty folder with a plain name, which goes with this object.
class WorkFolder {
 public:
  WorkFolder();
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder();

  const std::filesystem::path& path() const { return path_; }
  void keep() { kept_ = true; }

 private:
  std::filesystem::path path_;
  bool kept_ = false;
};

}  // namespace isobit::diagnose
