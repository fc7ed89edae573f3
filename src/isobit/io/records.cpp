#include "isobit/io/records.hpp"

#include "isobit/compute/huge_pages.hpp"

namespace isobit {
namespace {

template <class T>
void make_room(std::vector<T>& values, std::size_t count) {
  if (count <= values.capacity()) return;
  std::vector<T> larger;
  larger.reserve(std::max(count, 2 * values.capacity()));
  prefer_huge_pages(larger.data(), larger.capacity() * sizeof(T));
  larger.assign(std::make_move_iterator(values.begin()), std::make_move_iterator(values.end()));
  values = std::move(larger);
}

Records::Values room_for(const ArrayValues& kind, std::size_t count) {
  return std::visit(
      [count]<class T>(std::span<const T>) -> Records::Values {
        std::vector<T> values;
        make_room(values, count);
        return values;
      },
      kind);
}

void append(Records::Values& kept, const ArrayValues& values) {
  std::visit(
      [&]<class T>(std::span<const T> more) {
        auto& all = std::get<std::vector<T>>(kept);
        make_room(all, all.size() + more.size());
        all.insert(all.end(), more.begin(), more.end());
      },
      values);
}

ArrayValues view_of(const Records::Values& values) {
  return std::visit([](const auto& all) -> ArrayValues { return std::span(all); }, values);
}

// Of the dimensions whose sizes are known.
std::size_t product_of_sizes(const ArrayLayout& layout) {
  std::size_t product = 1;
  for (const Dimension& dimension : layout.dimensions)
    product *= dimension.size == Dimension::kGrowing ? 1 : dimension.size;
  return product;
}

}  // namespace

std::vector<std::size_t> Records::Array::shape() const {
  const std::size_t count = std::visit([](const auto& all) { return all.size(); }, values);
  std::vector<std::size_t> sizes;
  sizes.reserve(layout.dimensions.size());
  for (const Dimension& dimension : layout.dimensions) {
    sizes.push_back(dimension.size == Dimension::kGrowing
                        ? count / std::max<std::size_t>(product_of_sizes(layout), 1)
                        : dimension.size);
  }
  return sizes;
}

void Records::array(const ArrayLayout& layout, ArrayValues values) {
  Fingerprint::array(layout, values);
  if (!arrays_.contains(layout.name))
    arrays_[layout.name] = {layout, room_for(values, product_of_sizes(layout))};
  append(arrays_[layout.name].values, values);
}

void Records::table(const std::string& name, const std::vector<Column>& columns) {
  Fingerprint::table(name, columns);
  Table& kept = tables_[name];
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (index == kept.size()) kept.emplace_back(columns[index].name, room_for(columns[index].values, 0));
    append(kept[index].second, columns[index].values);
  }
}

void Records::text(const std::string& name, const std::string& lines) {
  Fingerprint::text(name, lines);
  texts_[name] += lines;
}

void Records::replay_tables(Recorder& other) const {
  for (const auto& [name, kept] : tables_) {
    std::vector<Column> columns;
    for (const auto& [heading, values] : kept) columns.push_back({heading, view_of(values)});
    other.table(name, columns);
  }
}

void Records::replay(Recorder& other) const {
  for (const auto& [name, kept] : arrays_) other.array(kept.layout, view_of(kept.values));
  replay_tables(other);
  for (const auto& [name, lines] : texts_) other.text(name, lines);
}

}  // namespace isobit
