#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace isobit::reactor {

/// A small square matrix. Its operations have a fixed order, unlike a tuned library's, so their bits are
/// fixed.
class Matrix {
 public:
  explicit Matrix(int size = 0, double diagonal = 0);

  int size() const { return size_; }
  double& operator()(int row, int column) { return values_[static_cast<std::size_t>(row) * size_ + column]; }
  double operator()(int row, int column) const {
    return values_[static_cast<std::size_t>(row) * size_ + column];
  }

  void add_to_diagonal(double value);
  void add(const Matrix& other, double factor = 1);
  void scale_rows(std::span<const double> factors);
  void scale_columns(std::span<const double> factors);
  friend Matrix operator*(const Matrix& a, const Matrix& b);
  std::vector<double> times(std::span<const double> vector) const;

  /// Replaces `columns`, which has `size()` rows of equal length, by this matrix's inverse times it.
  /// The matrix is used up. Rows are exchanged unless `pivot` is false, which suits an M-matrix.
  void solve(std::span<double> columns, bool pivot = true) &&;
  Matrix inverse() &&;

 private:
  int size_;
  std::vector<double> values_;
};

}  // namespace isobit::reactor
