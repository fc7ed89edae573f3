#pragma once

#include <filesystem>

#include "isobit/compute/device.hpp"
#include "isobit/io/setting.hpp"

// Each rank reads the input for itself. A stale copy on one node would give a mixture of two cases.
// All ranks make these calls, and all throw InputError if any differs from the first.
namespace isobit {

void require_same_case(const Setting& root, const Ranks& ranks);

/// Where the ranks have copies and not one file, the threads of `host` hash them.
void require_same_file(const std::filesystem::path& path, const Device& host);

/// Of those that the case has named so far.
void require_same_files(const Setting& root, const Device& host);

}  // namespace isobit
