#pragma once

#include <cstdio>
#include <string>

#include "isobit/io/stopwatch.hpp"

namespace isobit {

/// One line that shows how far a run is, on a terminal only. It is wiped when the run ends.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(double share_done);
  void clear();

 private:
  Stopwatch watch_;
  bool on_terminal_;
  double last_shown_ = 0;
};

/// Such as " 25 %  1 min 30 s left".
std::string progress_text(double share_done, double seconds_spent);

}  // namespace isobit
