#pragma once

#include <array>
#include <bitset>
#include <string>
#include <utility>
#include <vector>

namespace isobit::diagnose {

/// One way to take a cause of differences away from a program.
struct Change {
  const char* key;
  const char* action;
  const char* cause;
  /// For g++ and clang, and for nvcc. {headers} is the folder of isobit's headers.
  const char* host_flags;
  const char* nvcc_flags;
  /// Flags in the user's command that would win over ours, and what they become.
  std::vector<std::pair<const char*, const char*>> replacements;
};

/// In the order in which they are tried.
enum ChangeIndex {
  kOneThread,
  kNoContraction,
  kNoX87,
  kNoFastMath,
  kNoFlushing,
  kOurFunctions,
  kChangeCount
};

using Changes = std::bitset<kChangeCount>;

const Change& change(int index);

}  // namespace isobit::diagnose
