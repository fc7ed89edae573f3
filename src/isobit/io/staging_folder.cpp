#include "isobit/io/staging_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "isobit/io/json.hpp"
#include "isobit/io/text_file.hpp"

namespace isobit {
namespace fs = std::filesystem;
namespace {

constexpr const char* kStaging = "isobit-unfinished";

bool could_be_result(const fs::path& name) {
  return name == kSummaryFile || name == kArrayFile || name == kCheckpointFile || name == kFieldsFile ||
         name == kSnapshotsFile || name == kViewFile || name == "specnum_output.txt" ||
         name.extension() == ".csv" || name.extension() == ".png";
}

// The files that a summary lists. Somebody else's summary.json lists none.
std::vector<Value> listed_files(const fs::path& summary) {
  try {
    const Value earlier = parse_json(read_text_file(summary), summary.string());
    const Value* files = earlier.find("files");
    return files != nullptr && earlier.find("fingerprint") != nullptr ? files->items() : std::vector<Value>();
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

std::optional<fs::path> find_checkpoint(const fs::path& folder) {
  for (const fs::path& path : {folder / kStaging / kCheckpointFile, folder / kCheckpointFile}) {
    if (fs::exists(path)) return path;
  }
  return std::nullopt;
}

StagingFolder::StagingFolder(fs::path folder, FolderUse use)
    : folder_(std::move(folder)), staging_(folder_ / kStaging) {
  try {
    claim(use);
  } catch (const fs::filesystem_error& error) {
    close(lock_);
    throw InputError({folder_.string()}, "cannot hold the results: " + error.code().message() +
                                             "; choose another folder with -o");
  } catch (...) {
    close(lock_);
    throw;
  }
}

StagingFolder::~StagingFolder() {
  std::error_code ignored;
  if (published_ || !fs::exists(path(kCheckpointFile), ignored)) fs::remove_all(staging_, ignored);
  if (made_folder_) fs::remove(folder_, ignored);  // only if it is empty
  close(lock_);
}

void StagingFolder::claim(FolderUse use) {
  made_folder_ = fs::create_directories(folder_);
  lock_ = open(folder_.c_str(), O_RDONLY | O_CLOEXEC);
  // A file system without locks gives another error, and the run goes ahead.
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError({folder_.string()}, "another run is writing there; choose another folder with -o");
  }
  const bool goes_on = use.resume && find_checkpoint(folder_);
  if (!goes_on && !use.overwrite) refuse_to_replace(use);
  if (!goes_on) fs::remove_all(staging_);
  fs::create_directory(staging_);
}

void StagingFolder::refuse_to_replace(FolderUse use) const {
  const auto refuse = [&](const std::string& reason) {
    throw InputError({folder_.string()},
                     reason + "choose another folder with -o, or replace it with --overwrite");
  };
  if (fs::exists(path(kCheckpointFile))) refuse("holds an unfinished run; go on with --resume, ");
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    const std::string name = entry.path().filename();
    if (could_be_result(name))
      refuse("already holds " + name + (use.resume ? ", but no checkpoint; " : "; "));
  }
}

std::vector<std::string> StagingFolder::names() const {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(staging_))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

void StagingFolder::remove_earlier_result() const {
  const std::vector<Value> files = listed_files(folder_ / kSummaryFile);
  fs::remove(folder_ / kSummaryFile);
  for (const Value& file : files) {
    const fs::path name = file.text();
    if (name == name.filename() && could_be_result(name)) fs::remove(folder_ / name);
  }
}

void StagingFolder::publish(const std::vector<std::string>& names) {
  remove_earlier_result();
  for (const std::string& name : names) {
    if (name != kCheckpointFile) fs::rename(path(name), folder_ / name);
  }
  // Until here, a kill leaves the checkpoint where it keeps the staged files from being cleared.
  if (std::ranges::count(names, kCheckpointFile) > 0)
    fs::rename(path(kCheckpointFile), folder_ / kCheckpointFile);
  fs::rename(path(kSummaryFile), folder_ / kSummaryFile);
  published_ = true;
}

}  // namespace isobit
