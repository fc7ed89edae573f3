#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isobit/formula/formula.hpp"
#include "isobit/io/value.hpp"

namespace isobit {

/// A place in a case, for reading. Each accessor checks what it returns, or throws an InputError that names
/// the file, the line and the key. Wherever a number is asked for, a formula of `[parameters]` will do.
class Setting {
 public:
  /// The whole case, with its parameters evaluated. Relative paths in it start from `folder`.
  static Setting root(Value tree, std::filesystem::path folder = {});

  /// Another tree as the whole case, from the same folder. The files that it names count for this one too.
  Setting with_tree(Value tree) const;
  /// The files that `path` has given so far, by their names in the case.
  std::map<std::string, std::filesystem::path> files_named() const;

  const Value& value() const { return *value_; }
  const Parameters& parameters() const;
  /// The dotted key, such as `reaction[2].rate`.
  const std::string& key() const { return key_; }
  /// The last part of the key.
  const std::string& name() const { return name_; }
  const Location& location() const { return location_; }

  bool is_table() const { return value_->kind() == Value::Kind::kTable; }
  bool is_array() const { return value_->kind() == Value::Kind::kArray; }
  bool is_text() const { return value_->kind() == Value::Kind::kText; }
  bool is_word(std::string_view word) const { return is_text() && value_->text() == word; }

  /// Refuses any other key of this table, and suggests the nearest. Call it before reading the table.
  /// The root always allows `solver`, `parameters`, `checkpoint` and `scan`.
  void allow_only(std::initializer_list<std::string_view> keys) const;
  void allow_only(const std::vector<std::string>& keys) const;
  bool has(std::string_view key) const { return value_->find(key) != nullptr; }
  /// An entry that must be there.
  Setting operator[](std::string_view key) const;
  std::optional<Setting> find(std::string_view key) const;
  /// An entry, or `fallback` standing in its place: `run.get("seed", 1).integer()`.
  Setting get(std::string_view key, Value fallback) const;
  /// A table that may be left out.
  Setting section(std::string_view key) const { return get(key, Value::table()); }
  /// A table's entries in the order written; each knows its `name()`.
  std::vector<Setting> entries() const;
  std::vector<Setting> items() const;
  /// An array's items, of which there must be `count`.
  std::vector<Setting> items(std::size_t count) const;
  /// The same, or a single value for all of them.
  std::vector<Setting> spread(std::size_t count) const;
  /// An item for each axis. That of a line needs no brackets.
  std::vector<Setting> by_axis(std::size_t axes) const { return axes == 1 ? spread(1) : items(axes); }

  /// A finite number.
  double number() const;
  double positive() const;
  double non_negative() const;
  std::int64_t integer(std::int64_t lowest = std::numeric_limits<std::int64_t>::min(),
                       std::int64_t highest = std::numeric_limits<std::int64_t>::max()) const;
  std::vector<double> numbers() const;
  bool boolean() const;
  const std::string& text() const;
  /// Which of `words` it is.
  std::size_t choice(std::initializer_list<std::string_view> words) const;
  std::size_t choice(const std::vector<std::string>& words) const;
  /// A number, or a formula of `variables` and the parameters.
  Formula formula(const std::vector<std::string>& variables) const;
  /// A file's path. One that was given with --set starts from the working folder.
  std::filesystem::path path() const;

  /// Throws "FILE:LINE: KEY: message". `lines_down` points into text on several lines.
  [[noreturn]] void fail(const std::string& message, int lines_down = 0) const;

 private:
  struct Case;

  static Setting root_of(Value tree, Case without_parameters);
  Setting(std::shared_ptr<const Case> source, std::shared_ptr<const Value> value, Location location);
  Setting child(std::shared_ptr<const Value> value, std::string_view name) const;
  Setting child(const Value& value, std::string_view name) const;
  void require(Value::Kind kind, std::string_view wanted) const;

  std::shared_ptr<const Case> case_;
  std::shared_ptr<const Value> value_;
  Location location_;
  std::string key_;
  std::string name_;
};

}  // namespace isobit
