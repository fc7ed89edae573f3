#pragma once

#include <string>
#include <vector>

#include "isobit/io/staging_folder.hpp"

namespace isobit::paraview {

/// Describes the fields of the folder's finished result.h5 for ParaView, and returns the names of the files
/// that it has written: none if there are no fields.
std::vector<std::string> write_xdmf(const StagingFolder& folder);

}  // namespace isobit::paraview
