#include <fmt/format.h>
#include <fmt/ranges.h>

#include "isobit/diagnose/compare/text_arrays.hpp"

namespace isobit::diagnose {
namespace {

using Row = std::vector<Token>;

// A CSV file as its header, the titles and units around that, and its rows.
class Table {
 public:
  explicit Table(const std::filesystem::path& path) : reader_(path) {
    constexpr std::size_t kMostTitles = 20;
    for (Row row; ahead_.size() < kMostTitles && reader_.next(row);) ahead_.emplace_back(reader_.line(), row);
    const auto has_number = [](const auto& row) {
      return std::ranges::any_of(row.second, &Token::is_number);
    };
    const auto data = std::ranges::find_if(ahead_, has_number);
    // The header is the widest row above the numbers; of several, the first, since units may follow it.
    const auto header = std::max_element(
        ahead_.begin(), data, [](const auto& a, const auto& b) { return a.second.size() < b.second.size(); });
    if (header == data) return;
    const auto body = data == ahead_.end() ? header + 1 : data;
    for (auto title = ahead_.begin(); title != body; ++title) {
      if (title == header) continue;
      for (const Token& cell : title->second) titles.text += (titles.text.empty() ? "" : " ") + cell.text;
    }
    for (const Token& cell : header->second) {
      const bool is_usable = !cell.text.empty() && std::ranges::count(names, cell.text) == 0;
      names.push_back(
          is_usable ? cell.text
                    : fmt::format("{}{}", cell.text.empty() ? "column " : cell.text + " ", names.size() + 1));
    }
    ahead_.erase(ahead_.begin(), body);
  }

  bool next() {
    if (ahead_.empty()) {
      if (!reader_.next(row)) return false;
      line = reader_.line();
    } else {
      std::tie(line, row) = ahead_.front();
      ahead_.pop_front();
    }
    ++rows;
    return true;
  }

  const Token& cell(std::size_t column) const { return column < row.size() ? row[column] : empty_; }

  Token titles;
  std::vector<std::string> names;
  Row row;
  std::int64_t line = 0;
  std::int64_t rows = 0;

 private:
  RowReader reader_;
  std::deque<std::pair<std::int64_t, Row>> ahead_;
  Token empty_;
};

struct Column {
  std::size_t left, right;
  ArrayComparison* array;
};

// By name if the headers share one, and otherwise by place.
std::vector<Column> match_headers(const FilePair& pair, TextArrays& arrays, const Table& left,
                                  const Table& right) {
  std::vector<Column> columns;
  if (std::ranges::find_first_of(left.names, right.names) == left.names.end()) {
    if (left.names != right.names) {
      arrays.named("header").mismatch = fmt::format("\"{}\" against \"{}\"; columns are paired by place",
                                                    fmt::join(left.names, ","), fmt::join(right.names, ","));
    }
    return columns;
  }
  for (std::size_t i = 0; i < left.names.size(); ++i) {
    const auto twin = std::ranges::find(right.names, left.names[i]);
    if (twin == right.names.end()) {
      pair.add_one_sided(left.names[i], true);
    } else {
      columns.push_back(
          {i, static_cast<std::size_t>(twin - right.names.begin()), &arrays.named(left.names[i])});
    }
  }
  for (const std::string& name : right.names) {
    if (std::ranges::count(left.names, name) == 0) pair.add_one_sided(name, false);
  }
  return columns;
}

}  // namespace

void compare_tables(const FilePair& pair) {
  Table left(pair.left);
  Table right(pair.right);
  TextArrays arrays(pair);
  if (left.titles.text != right.titles.text)
    arrays.add(arrays.named("text"), 1, 1, left.titles, right.titles);
  std::vector<Column> columns = match_headers(pair, arrays, left, right);
  // The first cells that no name has claimed.
  std::size_t left_free = columns.empty() ? 0 : left.names.size();
  std::size_t right_free = columns.empty() ? 0 : right.names.size();
  const std::size_t time = std::ranges::find_if(left.names, names_time) - left.names.begin();

  while (left.next() && right.next()) {
    for (; left_free < left.row.size() || right_free < right.row.size(); ++left_free, ++right_free) {
      const bool is_named = left_free < left.names.size();
      columns.push_back(
          {left_free, right_free,
           &arrays.named(is_named ? left.names[left_free] : fmt::format("column {}", left_free + 1))});
    }
    if (time < left.names.size() && left.cell(time).is_number) arrays.set_time(left.cell(time).value);
    for (const Column& column : columns) {
      arrays.add(*column.array, left.line, static_cast<int>(column.left + 1), left.cell(column.left),
                 right.cell(column.right));
    }
  }
  while (left.next() || right.next()) continue;
  if (left.rows != right.rows)
    arrays.named("layout").mismatch = fmt::format("{} rows against {}", left.rows, right.rows);
  arrays.finish();
}

}  // namespace isobit::diagnose
