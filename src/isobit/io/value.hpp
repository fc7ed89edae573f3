#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "isobit/compute/errors.hpp"

namespace isobit {

/// A tree of plain data, as in TOML or JSON: a case, an imported deck or a summary. Tables keep their order.
///
///     summary["tof"]["CO2"]["value"] = 0.205;
class Value {
 public:
  enum class Kind : std::uint8_t { kNothing, kBoolean, kInteger, kReal, kText, kArray, kTable };

  Value() = default;
  Value(bool boolean) : kind_(Kind::kBoolean), integer_(boolean ? 1 : 0) {}
  template <std::integral Integer>
  Value(Integer integer) : kind_(Kind::kInteger), integer_(static_cast<std::int64_t>(integer)) {}
  Value(double real) : kind_(Kind::kReal), real_(real) {}
  Value(std::string text) : kind_(Kind::kText), text_(std::move(text)) {}
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  template <class Item>
  Value(const std::vector<Item>& items) : kind_(Kind::kArray), items_(items.begin(), items.end()) {}
  // Out of line, which keeps the code that builds summaries small and quick to compile.
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  static Value array();
  static Value table();

  Kind kind() const { return kind_; }
  bool is_number() const { return kind_ == Kind::kInteger || kind_ == Kind::kReal; }
  bool boolean() const { return integer_ != 0; }
  std::int64_t integer() const { return integer_; }
  double number() const { return kind_ == Kind::kReal ? real_ : static_cast<double>(integer_); }
  const std::string& text() const { return text_; }
  /// An array's items, or a table's values in the order of `keys()`.
  const std::vector<Value>& items() const { return items_; }
  const std::vector<std::string>& keys() const { return keys_; }

  /// A table's entry, added if absent. References to other entries do not survive that.
  Value& operator[](std::string_view key);
  /// A table's entry, or null.
  const Value* find(std::string_view key) const;
  /// A table's entry, or std::out_of_range.
  const Value& at(std::string_view key) const;
  void erase(std::string_view key);
  Value& item(std::size_t index) { return items_.at(index); }
  Value& push_back(Value item);
  /// Takes over the entries of another table, going into the tables that both have.
  void merge(const Value& other);

  /// Where a user wrote it. For text on several lines, the line of its first character.
  Location location;

 private:
  std::vector<std::uint32_t>::const_iterator sorted_place(std::string_view key) const;

  Kind kind_ = Kind::kNothing;
  std::int64_t integer_ = 0;
  double real_ = 0;
  std::string text_;
  std::vector<std::string> keys_;
  std::vector<Value> items_;
  /// The indices of the keys in their sorted order, once a table is large.
  std::vector<std::uint32_t> sorted_;
};

}  // namespace isobit
