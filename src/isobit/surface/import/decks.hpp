#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "isobit/io/value.hpp"

// Other programs' input as cases, whose values are located in the deck's own files. Each throws InputError.
namespace isobit::surface {

/// Whether it is a folder, or one of the files that Zacros reads from a folder.
bool is_zacros_deck(const std::filesystem::path& path);
Value import_zacros(const std::filesystem::path& path);

/// Nothing if `text` is neither of kmcos's two formats.
std::optional<Value> import_kmcos(const std::string& text, const std::string& file);

}  // namespace isobit::surface
