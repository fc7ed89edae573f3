#pragma once

#include <filesystem>

#include "isobit/io/recorder.hpp"

namespace isobit {

/// Draws a map 512 to 1024 pixels across, from dark blue (least) to yellow (most). Throws RunError.
void write_png(const std::filesystem::path& path, const Map& map);

}  // namespace isobit
