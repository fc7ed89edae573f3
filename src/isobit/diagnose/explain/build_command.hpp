#pragma once

#include <string>
#include <vector>

#include "isobit/diagnose/explain/changes.hpp"

namespace isobit::diagnose {

/// What to fill into a command.
struct Filling {
  Changes changes;
  std::string headers;
  std::string out;
  /// A further header to force in, and a further flag for the host's compiler.
  std::string include, host_flag;
};

/// A user's shell command that builds and runs a program, with {flags}, {out}, {blocks} and {threads} in it.
class BuildCommand {
 public:
  /// Throws InputError that names `option` if a placeholder is missing or malformed.
  BuildCommand(std::string text, const std::string& option);

  bool uses_nvcc() const;
  /// The script to run.
  std::string script(const Filling& filling) const;
  /// What the user has to put in place of {flags}, and change elsewhere, to keep the changes.
  std::string flags(const Changes& changes, const std::string& headers) const;
  std::vector<std::string> edits(const Changes& changes) const;

 private:
  std::string text_;
};

}  // namespace isobit::diagnose
