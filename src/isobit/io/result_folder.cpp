#include "isobit/io/result_folder.hpp"

#include <algorithm>
#include <set>

#include "isobit/io/csv.hpp"
#include "isobit/io/json.hpp"
#include "isobit/io/paraview/xdmf.hpp"
#include "isobit/io/picture.hpp"
#include "isobit/io/stopwatch.hpp"
#include "isobit/io/text_file.hpp"
#include "isobit/io/toml.hpp"

namespace isobit {
namespace fs = std::filesystem;

ResultFolder::ResultFolder(const fs::path& folder, FolderUse use)
    : staging_(folder, use), arrays_(staging_) {}

void ResultFolder::use_threads(const Device& host, std::size_t most_behind) {
  host_ = host;
  most_behind_ = most_behind;
  fingerprint_.use_threads(host);
  arrays_.write_behind(host, most_behind_);
}

void ResultFolder::array(const ArrayLayout& layout, ArrayValues values) {
  const Stopwatch watch;
  arrays_.append(layout, values);
  fingerprint_.array(layout, values);
  seconds_ += watch.seconds();
}

void ResultFolder::table(const std::string& name, const std::vector<Column>& columns) {
  const Stopwatch watch;
  fingerprint_.table(name, columns);
  const bool is_new = files_.insert(name + ".csv").second;
  append_to_file(staging_.path(name + ".csv"), (is_new ? csv_header(columns) : "") + csv_rows(columns));
  seconds_ += watch.seconds();
}

void ResultFolder::text(const std::string& name, const std::string& lines) {
  const Stopwatch watch;
  fingerprint_.text(name, lines);
  files_.insert(name + ".txt");
  append_to_file(staging_.path(name + ".txt"), lines);
  seconds_ += watch.seconds();
}

void ResultFolder::picture(const std::string& name, const Map& map) {
  const Stopwatch watch;
  files_.insert(name + ".png");
  write_png(staging_.path(name + ".png"), map);
  seconds_ += watch.seconds();
}

Archive::Sink ResultFolder::checkpoint_sink() {
  return [this](std::span<const std::byte> bytes) { checkpoint_->write(bytes); };
}

// Files only grow, so one that has kept its length has kept its stamp.
void ResultFolder::stamp(const std::string& name) {
  const fs::path path = staging_.path(name);
  if (stamps_.contains(name) && stamps_[name].length == fs::file_size(path)) return;
  if (durable_) flush_to_disk(path);
  stamps_[name] = stamp_of(path, host_);
}

Archive::Sink ResultFolder::start_checkpoint() {
  checkpoint_ = std::make_unique<CheckpointWriter>(staging_.path(kCheckpointFile), host_, most_behind_);
  Archive archive(checkpoint_sink());
  arrays_.keep(archive.within("arrays"));
  fingerprint_.keep(archive.within("fingerprint"));
  std::vector<std::string> names(files_.begin(), files_.end());
  archive.keep("files", names);
  for (const std::string& name : names) {
    stamp(name);
    archive.keep("stamp." + name, stamps_[name]);
  }
  return checkpoint_sink();
}

Archive::Sink ResultFolder::begin_checkpoint() {
  durable_ = true;
  arrays_.seal();
  return start_checkpoint();
}

void ResultFolder::commit_checkpoint() {
  Archive archive(checkpoint_sink());
  for (const std::string& name : arrays_.files()) {
    stamp(name);
    archive.keep("stamp." + name, stamps_[name]);
  }
  checkpoint_->commit(durable_);
  checkpoint_.reset();
}

// A kill while a result is being published leaves some files in each folder.
fs::path ResultFolder::intact_copy(const std::string& name, const FileStamp& stamp) const {
  bool found = false;
  for (const fs::path& path : {staging_.path(name), staging_.published_path(name)}) {
    if (name != path.filename() || !fs::is_regular_file(path)) continue;
    if (stamp_of(path, host_, stamp.length) == stamp) return path;
    found = true;
  }
  throw InputError({staging_.published_path("").string()},
                   "the checkpoint needs " + name + ", which is " +
                       (found ? "damaged or changed" : "missing") +
                       "; restore it from a copy, or start afresh with --overwrite in place of --resume");
}

bool ResultFolder::restore(Archive checkpoint) {
  arrays_.keep(checkpoint.within("arrays"));
  fingerprint_.keep(checkpoint.within("fingerprint"));
  std::vector<std::string> names;
  checkpoint.keep("files", names);
  files_.insert(names.begin(), names.end());
  std::ranges::copy(arrays_.files(), std::back_inserter(names));

  // Nothing is touched until all are found.
  std::map<std::string, fs::path> sources;
  for (const std::string& name : names) {
    const std::string new_name = ArrayParts::name_to_go_on(name);
    checkpoint.keep("stamp." + name, stamps_[new_name]);
    sources[new_name] = intact_copy(name, stamps_[new_name]);
  }
  for (const std::string& name : staging_.names()) {
    if (name != kCheckpointFile && name != kArrayFile && !sources.contains(name))
      fs::remove(staging_.path(name));
  }
  bool copied = false;
  for (const auto& [name, source] : sources) {
    const fs::path path = staging_.path(name);
    if (source != path) {
      fs::copy_file(source, path, fs::copy_options::overwrite_existing);
      fs::permissions(path, fs::perms::owner_write, fs::perm_options::add);
      copied = true;
    }
    fs::resize_file(path, stamps_[name].length);
    flush_to_disk(path);
  }
  arrays_.go_on();
  durable_ = true;
  return copied;
}

Archive::Sink ResultFolder::begin_report(bool checkpoint) {
  arrays_.join();
  return checkpoint ? start_checkpoint() : nullptr;
}

std::string ResultFolder::close(const Value& resolved_case, const Value& report) {
  std::string fingerprint = fingerprint_.finish(report);
  Value attributes;
  attributes["format_version"] = kFormatVersion;
  attributes["isobit_version"] = ISOBIT_VERSION;
  attributes["fingerprint"] = fingerprint;
  attributes["case"] = to_toml(resolved_case);
  attributes["results"] = to_json(report);
  arrays_.close(attributes);
  files_.insert(kArrayFile);
  for (const std::string& name : paraview::write_xdmf(staging_)) files_.insert(name);
  if (checkpoint_) {
    commit_checkpoint();
    files_.insert(kCheckpointFile);
  }
  return fingerprint;
}

void ResultFolder::publish(Value& summary) {
  const std::vector<std::string> names(files_.begin(), files_.end());
  summary["files"] = names;
  append_to_file(staging_.path(kSummaryFile), to_json(summary));
  if (durable_) {
    for (const std::string& name : names) flush_to_disk(staging_.path(name));
    flush_to_disk(staging_.path(kSummaryFile));
  }
  staging_.publish(names);
}

}  // namespace isobit
