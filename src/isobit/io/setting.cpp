#include "isobit/io/setting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "isobit/formula/suggestion.hpp"
#include "isobit/io/overrides.hpp"
#include "isobit/io/parameters.hpp"

namespace isobit {
namespace {

std::string shortened(const std::string& text) {
  constexpr std::size_t kLongest = 80;
  if (text.size() <= kLongest) return text;
  std::size_t end = kLongest;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // not inside a UTF-8 character
  return text.substr(0, end) + "...";
}

std::string described(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::kBoolean: return value.boolean() ? "true" : "false";
    case Value::Kind::kInteger:
    case Value::Kind::kReal: return fmt::format("the number {}", value.number());
    case Value::Kind::kText: return fmt::format("the text \"{}\"", shortened(value.text()));
    case Value::Kind::kArray: return "an array";
    case Value::Kind::kTable: return "a table";
    default: return "nothing";
  }
}

}  // namespace

struct Setting::Case {
  struct Files {
    std::mutex mutex;
    std::map<std::string, std::filesystem::path> named;
  };

  std::filesystem::path folder;
  std::shared_ptr<Files> files;
  Parameters parameters;
};

Setting::Setting(std::shared_ptr<const Case> source, std::shared_ptr<const Value> value, Location location)
    : case_(std::move(source)), value_(std::move(value)), location_(std::move(location)) {}

Setting Setting::root(Value tree, std::filesystem::path folder) {
  return root_of(std::move(tree), {std::move(folder), std::make_shared<Case::Files>()});
}

Setting Setting::with_tree(Value tree) const {
  return root_of(std::move(tree), {case_->folder, case_->files});
}

std::map<std::string, std::filesystem::path> Setting::files_named() const {
  const std::scoped_lock lock(case_->files->mutex);
  return case_->files->named;
}

Setting Setting::root_of(Value tree, Case without_parameters) {
  const auto source = std::make_shared<Case>(std::move(without_parameters));
  const Location location = tree.location;
  Setting root(source, std::make_shared<const Value>(std::move(tree)), location);
  evaluate_parameters(root.section("parameters"), source->parameters);
  return root;
}

const Parameters& Setting::parameters() const { return case_->parameters; }

Setting Setting::child(std::shared_ptr<const Value> value, std::string_view name) const {
  Location location = value->location.file.empty() ? location_ : value->location;
  Setting child(case_, std::move(value), std::move(location));
  child.name_ = name;
  child.key_.reserve(key_.size() + name.size() + 2);
  child.key_.append(key_).append(is_array() ? "[" : key_.empty() ? "" : ".").append(name);
  if (is_array()) child.key_ += ']';
  return child;
}

Setting Setting::child(const Value& value, std::string_view name) const {
  return child(std::shared_ptr<const Value>(value_, &value), name);
}

void Setting::fail(const std::string& message, int lines_down) const {
  const Location where{location_.file, location_.line > 0 ? location_.line + lines_down : 0};
  throw InputError(where, key_.empty() ? message : key_ + ": " + message);
}

void Setting::require(Value::Kind kind, std::string_view wanted) const {
  if (value_->kind() != kind) fail(fmt::format("must be {}, not {}", wanted, described(*value_)));
}

void Setting::allow_only(std::initializer_list<std::string_view> keys) const {
  allow_only(std::vector<std::string>(keys.begin(), keys.end()));
}

void Setting::allow_only(const std::vector<std::string>& keys) const {
  const auto is_allowed = [&](const std::string& key) { return std::ranges::count(keys, key) > 0; };
  if (is_table() && std::ranges::all_of(value_->keys(), is_allowed)) return;
  std::vector<std::string> known = keys;
  if (key_.empty()) known.insert(known.end(), {"solver", "parameters", "checkpoint", "scan"});
  for (const Setting& entry : entries()) {
    if (std::ranges::count(known, entry.name()) == 0)
      entry.fail("unknown key; " + suggestion(entry.name(), known));
  }
}

std::optional<Setting> Setting::find(std::string_view key) const {
  require(Value::Kind::kTable, "a table");
  const Value* entry = value_->find(key);
  if (entry == nullptr) return std::nullopt;
  return child(*entry, key);
}

Setting Setting::operator[](std::string_view key) const {
  std::optional<Setting> entry = find(key);
  if (!entry) fail(fmt::format("\"{}\" is missing; add it", key));
  return *std::move(entry);
}

Setting Setting::get(std::string_view key, Value fallback) const {
  std::optional<Setting> entry = find(key);
  return entry ? *std::move(entry) : child(std::make_shared<const Value>(std::move(fallback)), key);
}

std::vector<Setting> Setting::entries() const {
  require(Value::Kind::kTable, "a table");
  std::vector<Setting> entries;
  entries.reserve(value_->keys().size());
  for (const Value& value : value_->items()) entries.push_back(child(value, value_->keys()[entries.size()]));
  return entries;
}

std::vector<Setting> Setting::items() const {
  require(Value::Kind::kArray,
          is_table() ? fmt::format("an array, with [[{}]] over each item", key_) : "an array in [ ]");
  std::vector<Setting> items;
  items.reserve(value_->items().size());
  for (const Value& value : value_->items()) items.push_back(child(value, std::to_string(items.size())));
  return items;
}

std::vector<Setting> Setting::items(std::size_t count) const {
  std::vector<Setting> all = items();
  if (all.size() != count)
    fail(fmt::format("must have {} value{}, not {}", count, count == 1 ? "" : "s", all.size()));
  return all;
}

std::vector<Setting> Setting::spread(std::size_t count) const {
  return is_array() ? items(count) : std::vector(count, *this);
}

Formula Setting::formula(const std::vector<std::string>& variables) const {
  if (value_->is_number()) return Formula(number());
  require(Value::Kind::kText, "a number or a formula");
  try {
    return Formula::parse(value_->text(), variables, parameters());
  } catch (const InputError& error) {
    fail(fmt::format("in \"{}\", {}", shortened(value_->text()), error.what()));
  }
}

double Setting::number() const {
  const double number = value_->is_number() ? value_->number() : formula({}).evaluate();
  if (!std::isfinite(number))
    fail(fmt::format("must be a finite number, not {}", std::isnan(number) ? "nan" : "an infinite one"));
  return number;
}

double Setting::positive() const {
  const double value = number();
  if (value <= 0) fail(fmt::format("must be greater than 0, not {}", value));
  return value;
}

double Setting::non_negative() const {
  const double value = number();
  if (value < 0) fail(fmt::format("must be 0 or more, not negative ({})", value));
  return std::fabs(value);
}

std::int64_t Setting::integer(std::int64_t lowest, std::int64_t highest) const {
  std::int64_t value = value_->integer();
  if (value_->kind() != Value::Kind::kInteger) {
    const double real = number();
    if (real != std::floor(real)) fail(fmt::format("must be a whole number, not {}", real));
    if (std::fabs(real) >= 0x1p63) fail(fmt::format("must be from {} to {}, not {}", lowest, highest, real));
    value = static_cast<std::int64_t>(real);
  }
  if (value < lowest) fail(fmt::format("must be {} or more, not {}", lowest, value));
  if (value > highest) fail(fmt::format("must be {} or less, not {}", highest, value));
  return value;
}

std::vector<double> Setting::numbers() const {
  std::vector<double> numbers;
  for (const Setting& item : items()) numbers.push_back(item.number());
  return numbers;
}

bool Setting::boolean() const {
  require(Value::Kind::kBoolean, "true or false");
  return value_->boolean();
}

const std::string& Setting::text() const {
  require(Value::Kind::kText, "text in quotes");
  return value_->text();
}

std::size_t Setting::choice(std::initializer_list<std::string_view> words) const {
  return choice(std::vector<std::string>(words.begin(), words.end()));
}

std::size_t Setting::choice(const std::vector<std::string>& words) const {
  const auto found = std::ranges::find(words, text());
  if (found == words.end())
    fail(fmt::format("\"{}\" is not known; {}", shortened(text()), suggestion(text(), words)));
  return found - words.begin();
}

std::filesystem::path Setting::path() const {
  const bool is_override = location_.file.starts_with(kOverrideOrigin);
  const std::scoped_lock lock(case_->files->mutex);
  return case_->files->named[text()] = is_override ? std::filesystem::path(text()) : case_->folder / text();
}

}  // namespace isobit
