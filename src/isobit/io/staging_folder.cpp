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

bool could_be_result(const fs::path& name) {
  return name == kSummaryFile || name == "result.h5" || name.extension() == ".csv" ||
         name.extension() == ".png";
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

StagingFolder::StagingFolder(fs::path folder, bool overwrite)
    : folder_(std::move(folder)), staging_(folder_ / ".isobit-unfinished") {
  try {
    claim(overwrite);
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
  fs::remove_all(staging_, ignored);
  if (made_folder_) fs::remove(folder_, ignored);  // only if it is empty
  close(lock_);
}

void StagingFolder::claim(bool overwrite) {
  made_folder_ = fs::create_directories(folder_);
  lock_ = open(folder_.c_str(), O_RDONLY | O_CLOEXEC);
  // A file system without locks gives another error, and the run goes ahead.
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError({folder_.string()}, "another run is writing there; choose another folder with -o");
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (!overwrite && could_be_result(entry.path().filename())) {
      throw InputError({folder_.string()},
                       "already holds " + entry.path().filename().string() +
                           "; choose another folder with -o, or replace the results with --overwrite");
    }
  }
  fs::remove_all(staging_);
  fs::create_directory(staging_);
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

void StagingFolder::publish() {
  remove_earlier_result();
  for (const std::string& name : names()) {
    if (name != kSummaryFile) fs::rename(path(name), folder_ / name);
  }
  fs::rename(path(kSummaryFile), folder_ / kSummaryFile);
}

}  // namespace isobit
