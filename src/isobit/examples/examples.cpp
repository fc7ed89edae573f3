#include "isobit/examples/examples.hpp"

#include <algorithm>

#include "isobit/compute/errors.hpp"
#include "isobit/formula/suggestion.hpp"
#include "isobit/io/text_file.hpp"

namespace isobit {
namespace {

namespace fs = std::filesystem;
constexpr auto kNowhere = std::string_view::npos;

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

// The comment that opens a file, in one line.
std::string opening_comment(std::string_view text) {
  if (text.starts_with("<?")) take_line(text);
  std::string comment;
  while (text.find_first_of("#!%/<") == 0) {
    const std::string_view line = take_line(text);
    const std::size_t gap = line.find(' ');
    if (gap == kNowhere || line.find_first_not_of("#!%/<-") < gap) break;
    comment += line.substr(gap, line.find(" -->") - gap);
  }
  return comment.empty() ? comment : comment.substr(1);
}

// The first sentence, or as many of its clauses as fit on a line.
std::string shortened(std::string text) {
  constexpr std::size_t kMostLetters = 96;
  text = (text + ' ').substr(0, (text + ' ').find(". "));
  if (text.size() <= kMostLetters) return text.substr(0, text.find_last_not_of(' ') + 1);
  for (const char* pause : {": ", ", ", " "}) {
    const std::size_t end = text.rfind(pause, kMostLetters);
    if (end != kNowhere && end > kMostLetters / 3) return text.substr(0, end) + (*pause == ' ' ? " ..." : "");
  }
  return text;
}

std::string description_of(const Example& example) {
  for (const BundledFile& file : example.files) {
    if (const std::string comment = opening_comment(file.text); !comment.empty()) return shortened(comment);
  }
  // A deck without comments begins with its title.
  std::string_view text = example.files.front().text;
  return shortened(std::string(take_line(text)));
}

bool holds_cases(const std::string& topic) {
  return std::ranges::any_of(bundled_files(), [&](const BundledFile& file) {
    return file.path.starts_with(topic + '/') && file.path.ends_with(".toml");
  });
}

bool is_copy_of(const BundledFile& file, const fs::path& path) {
  std::error_code ignored;
  return fs::file_size(path, ignored) == file.text.size() && read_text_file(path) == file.text;
}

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

}  // namespace

std::vector<Example> examples() {
  std::vector<Example> all;
  for (BundledFile file : bundled_files()) {
    const std::string topic(file.path.substr(0, file.path.find('/')));
    // Programs share their headers, so they come together.
    if (holds_cases(topic)) file.path.remove_prefix(topic.size() + 1);
    const fs::path top = *fs::path(file.path).begin();
    if (all.empty() || all.back().topic != topic || all.back().file_name != top)
      all.push_back(
          {.name = top.extension() == ".toml" ? top.stem() : top, .topic = topic, .file_name = top});
    all.back().files.push_back(file);
  }
  for (Example& example : all) example.description = description_of(example);
  return all;
}

Example find_example(const std::string& name) {
  const std::vector<Example> all = examples();
  std::vector<std::string> known;
  std::vector<Example> found;
  for (const Example& example : all) {
    const std::string prefix = example.topic + '/';
    const std::string bare = name.starts_with(prefix) ? name.substr(prefix.size()) : name;
    if (bare == example.file_name || bare == example.file_name.stem()) found.push_back(example);
    known.push_back((name.find('/') == kNowhere ? "" : prefix) + example.name);
  }
  if (found.size() == 1) return found.front();
  if (found.size() > 1) {
    std::string choices;
    for (const Example& one : found) choices += (choices.empty() ? "" : " or ") + one.topic + '/' + one.name;
    throw InputError("several examples are named \"" + name + "\"; give " + choices);
  }
  const std::string advice = suggestion(name, known);
  throw InputError("no example is named \"" + name + "\"; " +
                   (advice.ends_with('?') ? advice : "isobit example lists them all"));
}

fs::path write_example(const Example& example, const fs::path& folder) {
  fs::path top = folder / example.file_name;
  if (is_taken(top)) {
    const auto is_there = [&](const BundledFile& file) { return is_copy_of(file, folder / file.path); };
    if (std::ranges::all_of(example.files, is_there)) return top;
    throw InputError({top},
                     "is there already and differs from the example; rename it, or give another folder");
  }
  for (const BundledFile& file : example.files) {
    const fs::path path = folder / file.path;
    std::error_code error;
    if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
    if (error) throw InputError({path.parent_path()}, "cannot be made a folder: " + error.message());
    append_to_file(path, file.text);
  }
  return top;
}

}  // namespace isobit
