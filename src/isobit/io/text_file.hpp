#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace isobit {

/// A case's or a deck's bytes. Throws InputError if it cannot be read or is larger than 256 MiB.
std::string read_text_file(const std::filesystem::path& path);

/// Adds to a file, making it if need be. Throws RunError if that fails.
void append_to_file(const std::filesystem::path& path, std::string_view text);

}  // namespace isobit
