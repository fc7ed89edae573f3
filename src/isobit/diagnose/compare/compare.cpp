#include "isobit/diagnose/compare/compare.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "isobit/diagnose/compare/file_pair.hpp"
#include "isobit/io/words.hpp"

namespace isobit::diagnose {
namespace {

namespace fs = std::filesystem;

enum class Content : std::uint8_t { kArrays, kTable, kText, kBinary };

bool is_ignored(const CompareOptions& options, const std::string& name) {
  // A pattern may leave out the file's name, as in "energy" for "log.txt: energy".
  return std::ranges::any_of(options.ignored, [&](const std::string& pattern) {
    return pattern == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0 ||
           fnmatch(("*: " + pattern).c_str(), name.c_str(), 0) == 0;
  });
}

std::string start_of(const fs::path& path) {
  std::string start(4096, '\0');
  std::ifstream file(path, std::ios::binary);
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  return start;
}

Content content_of(const fs::path& path, const CompareOptions& options) {
  if (is_array_file(path)) return Content::kArrays;
  if (!fs::is_regular_file(path))
    throw InputError({path.string()}, "is a pipe or a device; save its contents in a file");
  const std::string start = start_of(path);
  const auto is_control = [](unsigned char c) {
    return c < '\b' || (c > '\r' && c < ' ' && c != '\x1A' && c != '\x1B');
  };
  const std::string extension = lower_case(path.extension());
  if (extension == ".csv" || extension == ".tsv" || options.raw_bytes == 0) {
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
      throw InputError({path.string()}, "is UTF-16 or UTF-32 text; save it as UTF-8");
    }
    if (std::ranges::none_of(start, is_control))
      return extension == ".csv" || extension == ".tsv" ? Content::kTable : Content::kText;
  }
  return Content::kBinary;
}

void compare_files(const FilePair& pair) {
  const Content left = content_of(pair.left, pair.options);
  const Content right = content_of(pair.right, pair.options);
  if ((left == Content::kBinary) != (right == Content::kBinary)) {
    throw InputError({(left == Content::kBinary ? pair.left : pair.right).string()},
                     "is binary or has control characters, and is of no known format, unlike the other side");
  }
  if (left == Content::kArrays && right == Content::kArrays) {
    compare_array_files(pair, *open_array_file(pair.left), *open_array_file(pair.right));
  } else if (left == Content::kArrays || right == Content::kArrays) {
    compare_array_with_text(pair, left == Content::kArrays);
  } else if (left == Content::kBinary) {
    compare_binaries(pair);
  } else if (left == Content::kTable && right == Content::kTable) {
    compare_tables(pair);
  } else {
    compare_texts(pair);
  }
}

void list_files(const fs::path& folder, const CompareOptions& options, std::set<std::string>& names) {
  try {
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(folder, fs::directory_options::follow_directory_symlink)) {
      if (!entry.is_regular_file() || (options.skip_builds && is_built_file(entry))) continue;
      names.insert(entry.path().lexically_relative(folder));
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError({folder.string()}, "cannot be listed: " + error.code().message());
  }
}

bool holds_run(const fs::path& folder) {
  return fs::exists(folder / "result.h5") && is_array_file(folder / "result.h5") &&
         is_run(*open_array_file(folder / "result.h5"));
}

// Pictures and ParaView's files only show what a run's arrays hold, and checkpoints and inputs are no
// results.
bool is_by_product_of_runs(const FilePair& folders, const fs::path& name) {
  const fs::path parent = name.parent_path().filename();
  const bool is_in_side_folder = parent == "inputs" || parent == "isobit-unfinished";
  if (!is_in_side_folder && name.extension() != ".png" && name.extension() != ".xdmf" &&
      name.filename() != "paraview.h5" && name.filename() != "summary.json" &&
      name.filename() != "checkpoint.bin") {
    return false;
  }
  const fs::path run = is_in_side_folder ? name.parent_path().parent_path() : name.parent_path();
  return holds_run(folders.left / run) && holds_run(folders.right / run);
}

void compare_folders(const FilePair& folders) {
  std::set<std::string> names;
  list_files(folders.left, folders.options, names);
  list_files(folders.right, folders.options, names);
  for (const std::string& name : names) {
    if (is_ignored(folders.options, name)) continue;
    const FilePair pair{folders.left / name, folders.right / name, name, folders.options, folders.comparison};
    const bool is_by_product = is_by_product_of_runs(folders, name);
    if (!fs::exists(pair.left) || !fs::exists(pair.right)) {
      if (!is_by_product) pair.add_one_sided("", fs::exists(pair.left));
    } else if (!is_by_product) {
      compare_files(pair);
    } else if (name.ends_with(".json")) {
      compare_summaries(pair);
    }
  }
}

}  // namespace

std::string FilePair::full_name(const std::string& array) const {
  return name + (name.empty() || array.empty() ? "" : ": ") + array;
}

bool FilePair::ignores(const std::string& array) const { return is_ignored(options, full_name(array)); }

ArrayComparison& FilePair::add(const std::string& array, std::string type) const {
  return comparison.arrays.emplace_back(
      ArrayComparison{.name = full_name(array), .type = std::move(type), .tally = Tally(options.tolerance)});
}

void FilePair::add_one_sided(const std::string& array, bool on_left) const {
  add(array).mismatch = on_left ? "only on the left" : "only on the right";
}

void FilePair::note(const std::string& remark) const { comparison.notes.push_back(full_name(remark)); }

bool is_built_file(const fs::path& path) { return start_of(path).starts_with("\177ELF"); }

bool names_time(std::string name) {
  name = lower_case(name.substr(0, name.find_first_of(" ([")));
  return name == "t" || name == "time" || name.ends_with("_time") || name == "time_s";
}

bool Comparison::equal() const { return std::ranges::all_of(arrays, &ArrayComparison::equal); }
bool Comparison::passes() const { return std::ranges::all_of(arrays, &ArrayComparison::passes); }

const ArrayComparison* Comparison::earliest() const {
  const ArrayComparison* found = nullptr;
  for (const ArrayComparison& array : arrays) {
    if (array.first_time && (found == nullptr || array.first_time < found->first_time)) found = &array;
  }
  return found;
}

Comparison compare(const fs::path& left, const fs::path& right, const CompareOptions& options) {
  for (const fs::path& path : {left, right}) {
    std::error_code error;
    if (!fs::exists(path, error))
      throw InputError({path.string()}, error ? error.message() : "does not exist");
  }
  if (fs::is_directory(left) != fs::is_directory(right)) {
    throw InputError({(fs::is_directory(left) ? left : right).string()},
                     "is a folder and the other is not; give two files or two folders");
  }
  Comparison comparison;
  const FilePair pair{left, right, "", options, comparison};
  fs::is_directory(left) ? compare_folders(pair) : compare_files(pair);
  std::erase_if(comparison.arrays,
                [&](const ArrayComparison& array) { return is_ignored(options, array.name); });
  // A gate that passed here would hide a program that wrote nothing.
  if (comparison.arrays.empty())
    throw InputError("there is nothing to compare: both sides are empty, or all is ignored");
  return comparison;
}

}  // namespace isobit::diagnose
