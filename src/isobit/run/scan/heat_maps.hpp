#pragma once

#include "isobit/io/recorder.hpp"
#include "isobit/run/scan/points.hpp"
#include "isobit/run/scan/table.hpp"

namespace isobit {

/// Whether a column is one of the figures that scans are made for.
bool is_headline(const std::string& column);

/// Draws the headline figures of a scan over two settings, from columns with a value for each point. Returns
/// each picture's name and range of colours.
Value draw_heat_maps(const ScanPoints& points, const std::vector<ScanTable::Series<double>>& columns,
                     Recorder& recorder);

}  // namespace isobit
