#include "isobit/io/result_folder.hpp"

#include "isobit/io/csv.hpp"
#include "isobit/io/json.hpp"
#include "isobit/io/picture.hpp"
#include "isobit/io/text_file.hpp"
#include "isobit/io/toml.hpp"

namespace isobit {

ResultFolder::ResultFolder(const std::filesystem::path& folder, bool overwrite)
    : staging_(folder, overwrite), arrays_(staging_.path("result.h5")) {}

void ResultFolder::array(const ArrayLayout& layout, ArrayValues values) {
  const Stopwatch watch;
  fingerprint_.array(layout, values);
  arrays_.append(layout, values);
  seconds_ += watch.seconds();
}

void ResultFolder::table(const std::string& name, const std::vector<Column>& columns) {
  const Stopwatch watch;
  fingerprint_.table(name, columns);
  const bool is_new = tables_.insert(name).second;
  append_to_file(staging_.path(name + ".csv"), (is_new ? csv_header(columns) : "") + csv_rows(columns));
  seconds_ += watch.seconds();
}

void ResultFolder::text(const std::string& name, const std::string& lines) {
  const Stopwatch watch;
  fingerprint_.text(name, lines);
  append_to_file(staging_.path(name + ".txt"), lines);
  seconds_ += watch.seconds();
}

void ResultFolder::picture(const std::string& name, const Map& map) {
  const Stopwatch watch;
  write_png(staging_.path(name + ".png"), map);
  seconds_ += watch.seconds();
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
  return fingerprint;
}

void ResultFolder::publish(Value& summary) {
  summary["files"] = staging_.names();
  append_to_file(staging_.path(kSummaryFile), to_json(summary));
  staging_.publish();
}

}  // namespace isobit
