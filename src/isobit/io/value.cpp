#include "isobit/io/value.hpp"

#include <algorithm>

namespace isobit {

Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value Value::array() {
  Value value;
  value.kind_ = Kind::kArray;
  return value;
}

Value Value::table() {
  Value value;
  value.kind_ = Kind::kTable;
  return value;
}

Value& Value::operator[](std::string_view key) {
  if (kind_ == Kind::kNothing) kind_ = Kind::kTable;
  if (kind_ != Kind::kTable) throw std::logic_error("only a table has the key " + std::string(key));
  if (const Value* entry = find(key)) return items_[entry - items_.data()];
  keys_.emplace_back(key);
  constexpr std::size_t kFewKeys = 32;
  while ((keys_.size() > kFewKeys || !sorted_.empty()) && sorted_.size() < keys_.size())
    sorted_.insert(sorted_place(keys_[sorted_.size()]), static_cast<std::uint32_t>(sorted_.size()));
  return items_.emplace_back();
}

std::vector<std::uint32_t>::const_iterator Value::sorted_place(std::string_view key) const {
  return std::ranges::lower_bound(sorted_, key, {},
                                  [&](std::uint32_t index) -> std::string_view { return keys_[index]; });
}

const Value* Value::find(std::string_view key) const {
  if (!sorted_.empty()) {
    const auto place = sorted_place(key);
    return place != sorted_.end() && keys_[*place] == key ? &items_[*place] : nullptr;
  }
  const auto found = std::ranges::find(keys_, key);
  return found == keys_.end() ? nullptr : &items_[found - keys_.begin()];
}

const Value& Value::at(std::string_view key) const {
  if (const Value* entry = find(key)) return *entry;
  throw std::out_of_range("no key " + std::string(key));
}

void Value::erase(std::string_view key) {
  if (const Value* entry = find(key)) {
    const auto index = entry - items_.data();
    keys_.erase(keys_.begin() + index);
    items_.erase(items_.begin() + index);
    std::erase(sorted_, index);
    for (std::uint32_t& other : sorted_) other -= other > index ? 1 : 0;
  }
}

Value& Value::push_back(Value item) {
  if (kind_ == Kind::kNothing) kind_ = Kind::kArray;
  if (kind_ != Kind::kArray) throw std::logic_error("only an array can be added to");
  return items_.emplace_back(std::move(item));
}

void Value::merge(const Value& other) {
  for (std::size_t index = 0; index < other.keys_.size(); ++index) {
    Value& ours = (*this)[other.keys_[index]];
    const Value& theirs = other.items_[index];
    if (ours.kind_ == Kind::kTable && theirs.kind_ == Kind::kTable) {
      ours.merge(theirs);
    } else {
      ours = theirs;
    }
  }
}

}  // namespace isobit
