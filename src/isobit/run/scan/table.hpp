#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "isobit/io/archive.hpp"
#include "isobit/io/value.hpp"

namespace isobit {

/// What a scan keeps of one run: the single numbers and words of its report.
struct ScanRow {
  std::int64_t run = 0;
  std::vector<std::string> number_names;
  std::vector<double> numbers;
  std::vector<std::string> text_names;
  std::vector<std::string> texts;
  /// Why the run failed, or nothing. It may name files, so it is not a result.
  std::string failure;

  void add(const Value& report);
  void keep(Archive archive);
};

/// The rows of a scan by column. Nothing that it returns depends on the order in which rows came.
class ScanTable {
 public:
  template <class T>
  struct Series {
    std::string name;
    /// By run; NaN or no text where a run has none.
    std::vector<T> values;
    /// The first run that has it, and its place in that run's row.
    std::array<std::int64_t, 2> origin{};
  };

  explicit ScanTable(std::int64_t runs = 0) : failures_(runs) {}

  void add(const ScanRow& row);
  void keep(Archive archive);
  /// Puts the columns in the order of the reports.
  void sort();

  const std::vector<Series<double>>& numbers() const { return numbers_.all; }
  const std::vector<Series<std::string>>& texts() const { return texts_.all; }
  const std::vector<std::string>& failures() const { return failures_; }

 private:
  template <class T>
  struct Columns {
    std::vector<Series<T>> all;
    std::unordered_map<std::string, std::size_t> indices;

    void add(std::int64_t run, const std::vector<std::string>& names, const std::vector<T>& values,
             std::size_t runs, const T& absent);
    void keep(Archive archive);
    void sort();
  };

  Columns<double> numbers_;
  Columns<std::string> texts_;
  std::vector<std::string> failures_;
};

}  // namespace isobit
