#pragma once

#include "targets.hpp"

namespace isobit::test {

/// Restores the result folders of short runs, which it makes in `scratch`.
Target checkpoint_target(const std::filesystem::path& scratch);

}  // namespace isobit::test
