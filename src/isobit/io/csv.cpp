#include "isobit/io/csv.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>
#include <stdexcept>

namespace isobit {
namespace {

void add_cell(std::string& line, const std::string& text) {
  // A spreadsheet would run such text as a formula.
  const bool looks_like_formula = text.find_first_of("=+-@\t\r") == 0;
  if (!looks_like_formula && text.find_first_of(",;\"\n\r") == std::string::npos) {
    line += text;
    return;
  }
  line += looks_like_formula ? "\"'" : "\"";
  for (const char character : text) line.append(character == '"' ? 2 : 1, character);
  line += '"';
}

void add_cell(std::string& line, double number) {
  if (!std::isnan(number)) fmt::format_to(std::back_inserter(line), "{}", number);
}

void add_cell(std::string& line, std::integral auto number) { line += std::to_string(number); }

std::size_t length(const Column& column) {
  return std::visit([](auto values) { return values.size(); }, column.values);
}

}  // namespace

std::string csv_header(const std::vector<Column>& columns) {
  std::string line;
  for (const Column& column : columns) {
    add_cell(line, column.name);
    line += &column == &columns.back() ? '\n' : ',';
  }
  return line;
}

std::string csv_rows(const std::vector<Column>& columns) {
  const std::size_t rows = length(columns.at(0));
  for (const Column& column : columns) {
    if (length(column) != rows) throw std::logic_error("the column " + column.name + " has another length");
  }
  std::string lines;
  for (std::size_t row = 0; row < rows; ++row) {
    for (const Column& column : columns) {
      std::visit([&](auto values) { add_cell(lines, values[row]); }, column.values);
      lines += &column == &columns.back() ? '\n' : ',';
    }
  }
  return lines;
}

}  // namespace isobit
