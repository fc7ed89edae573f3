#pragma once

#include <string>
#include <vector>

#include "isobit/io/recorder.hpp"

namespace isobit {

std::string csv_header(const std::vector<Column>& columns);

/// Numbers read back to the same bits, and a NaN is an empty cell.
std::string csv_rows(const std::vector<Column>& columns);

}  // namespace isobit
