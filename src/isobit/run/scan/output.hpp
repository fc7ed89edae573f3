#pragma once

#include "isobit/io/recorder.hpp"
#include "isobit/run/scan/points.hpp"
#include "isobit/run/scan/table.hpp"

namespace isobit {

/// Records a finished scan as tables, arrays and heat maps, and returns its report. The table is sorted.
Value record_scan(const ScanPoints& points, const ScanTable& table, Recorder& recorder);

/// What failed runs said, and how many others had warnings.
std::vector<std::string> scan_warnings(const ScanPoints& points, const ScanTable& table);

}  // namespace isobit
