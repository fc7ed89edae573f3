#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace isobit::reactor {

/// A small square matrix. Its operations have a fixed order, unlike a tuned library's, so their bits are
/// fixed.
class Matrix {
 public:
  Matrix() = default;
  explicit Matrix(int size, double diagonal = 0);

  int size() const { return size_; }
  double& operator()(int row, int column) { return values()[static_cast<std::size_t>(row) * size_ + column]; }
  double operator()(int row, int column) const {
    return values()[static_cast<std::size_t>(row) * size_ + column];
  }

  void add_to_diagonal(double value);
  void add(const Matrix& other, double factor = 1);
  /// These two do nothing without factors.
  void scale_rows(std::span<const double> factors);
  void scale_columns(std::span<const double> factors);
  friend Matrix operator*(const Matrix& a, const Matrix& b);
  friend bool operator==(const Matrix&, const Matrix&) = default;
  std::vector<double> times(std::span<const double> vector) const;

  /// Replaces `columns`, which has `size()` rows of equal length, by this matrix's inverse times it.
  /// The matrix is used up. Rows are exchanged unless `pivot` is false, which suits an M-matrix.
  void solve(std::span<double> columns, bool pivot = true) &&;
  Matrix inverse() &&;

 private:
  static constexpr int kSmall = 3;

  std::size_t count() const { return static_cast<std::size_t>(size_) * size_; }
  double* values() { return size_ <= kSmall ? small_.data() : large_.data(); }
  const double* values() const { return size_ <= kSmall ? small_.data() : large_.data(); }

  int size_ = 0;
  /// A core may need a million matrices of few groups, and allocating each costs more than inverting it.
  std::array<double, std::size_t{kSmall} * kSmall> small_{};
  std::vector<double> large_;
};

}  // namespace isobit::reactor
