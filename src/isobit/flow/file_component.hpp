#pragma once

#include <string>
#include <vector>

#include "isobit/flow/file_times.hpp"

namespace isobit::flow {

/// The keys that FileSettings looks for.
std::vector<std::string> shared_file_keys();

/// Finds the array of the component along `axis`, with its units, its points and its times.
FileComponent read_file_component(const FileSettings& settings, const Domain& domain, int axis,
                                  FileTimes& times);

}  // namespace isobit::flow
