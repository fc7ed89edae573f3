#include "isobit/run/scan/table.hpp"

#include <algorithm>
#include <limits>

#include "isobit/io/leaves.hpp"

namespace isobit {

void ScanRow::add(const Value& report) {
  for_each_leaf(report, [&](const std::string& key, const Value& leaf) {
    if (leaf.is_number()) {
      number_names.push_back(key);
      numbers.push_back(leaf.number());
    } else if (leaf.kind() == Value::Kind::kText || leaf.kind() == Value::Kind::kBoolean) {
      text_names.push_back(key);
      texts.push_back(leaf_text(leaf));
    }
  });
}

void ScanRow::keep(Archive archive) {
  archive.keep("run", run);
  archive.keep("number_names", number_names);
  archive.keep("numbers", numbers);
  archive.keep("text_names", text_names);
  archive.keep("texts", texts);
  archive.keep("failure", failure);
}

template <class T>
void ScanTable::Columns<T>::add(std::int64_t run, const std::vector<std::string>& names,
                                const std::vector<T>& values, std::size_t runs, const T& absent) {
  for (std::size_t place = 0; place < names.size(); ++place) {
    const std::array<std::int64_t, 2> origin{run, static_cast<std::int64_t>(place)};
    const auto [entry, is_new] = indices.try_emplace(names[place], all.size());
    if (is_new) all.push_back({names[place], std::vector<T>(runs, absent), origin});
    Series<T>& column = all[entry->second];
    column.values[run] = values[place];
    column.origin = std::min(column.origin, origin);
  }
}

template <class T>
void ScanTable::Columns<T>::keep(Archive archive) {
  std::uint64_t count = all.size();
  archive.keep("count", count);
  for (std::size_t index = 0; index < count; ++index) {
    if (index == all.size()) all.emplace_back();
    Archive column = archive.within(std::to_string(index));
    column.keep("name", all[index].name);
    column.keep("values", all[index].values);
    column.keep("origin", all[index].origin);
    indices[all[index].name] = index;
  }
}

template <class T>
void ScanTable::Columns<T>::sort() {
  std::ranges::sort(all, {}, &Series<T>::origin);
  for (std::size_t index = 0; index < all.size(); ++index) indices[all[index].name] = index;
}

void ScanTable::add(const ScanRow& row) {
  numbers_.add(row.run, row.number_names, row.numbers, failures_.size(),
               std::numeric_limits<double>::quiet_NaN());
  texts_.add(row.run, row.text_names, row.texts, failures_.size(), "");
  failures_[row.run] = row.failure;
}

void ScanTable::keep(Archive archive) {
  numbers_.keep(archive.within("numbers"));
  texts_.keep(archive.within("texts"));
  archive.keep("failures", failures_);
}

void ScanTable::sort() {
  numbers_.sort();
  texts_.sort();
}

}  // namespace isobit
