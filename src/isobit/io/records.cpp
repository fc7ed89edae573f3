#include "isobit/io/records.hpp"

#include <algorithm>

namespace isobit {
namespace {

// Of the dimensions whose sizes are known.
std::size_t product_of_sizes(const ArrayLayout& layout) {
  std::size_t product = 1;
  for (const Dimension& dimension : layout.dimensions)
    product *= dimension.size == Dimension::kGrowing ? 1 : dimension.size;
  return product;
}

}  // namespace

void Records::Values::append(const ArrayValues& more, const Device& host) {
  const auto joined = [&]<class T>(std::span<const T> added) -> ArrayValues {
    if constexpr (std::is_arithmetic_v<T>) {
      const std::size_t held = size() * sizeof(T);
      if (held + added.size_bytes() > numbers_.size())
        numbers_.enlarge(std::max(held + added.size_bytes(), numbers_.size() / 4 * 5));
      copy_bytes(host, numbers_.data() + held, added.data(), added.size_bytes());
      return std::span(reinterpret_cast<const T*>(numbers_.data()), size() + added.size());
    } else {
      texts_.insert(texts_.end(), added.begin(), added.end());
      return texts_;
    }
  };
  view_ = std::visit(joined, more);
}

std::vector<std::size_t> Records::Array::shape() const {
  std::vector<std::size_t> sizes;
  sizes.reserve(layout.dimensions.size());
  for (const Dimension& dimension : layout.dimensions) {
    sizes.push_back(dimension.size == Dimension::kGrowing
                        ? values.size() / std::max<std::size_t>(product_of_sizes(layout), 1)
                        : dimension.size);
  }
  return sizes;
}

void Records::array(const ArrayLayout& layout, ArrayValues values) {
  Fingerprint::array(layout, values);
  if (!arrays_.contains(layout.name)) arrays_[layout.name].layout = layout;
  arrays_[layout.name].values.append(values, host());
}

void Records::table(const std::string& name, const std::vector<Column>& columns) {
  Fingerprint::table(name, columns);
  Table& kept = tables_[name];
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (index == kept.size()) kept.emplace_back(columns[index].name, Values());
    kept[index].second.append(columns[index].values, host());
  }
}

void Records::text(const std::string& name, const std::string& lines) {
  Fingerprint::text(name, lines);
  texts_[name] += lines;
}

void Records::replay_tables(Recorder& other) const {
  for (const auto& [name, kept] : tables_) {
    std::vector<Column> columns;
    for (const auto& [heading, values] : kept) columns.push_back({heading, values.view()});
    other.table(name, columns);
  }
}

void Records::replay(Recorder& other) const {
  for (const auto& [name, kept] : arrays_) other.array(kept.layout, kept.values.view());
  replay_tables(other);
  for (const auto& [name, lines] : texts_) other.text(name, lines);
}

}  // namespace isobit
