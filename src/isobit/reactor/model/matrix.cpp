#include "isobit/reactor/model/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace isobit::reactor {
namespace {

void add_multiple(double* to, const double* from, double factor, std::size_t count) {
  if (factor == 0) return;
  for (std::size_t i = 0; i < count; ++i) to[i] += factor * from[i];
}

}  // namespace

Matrix::Matrix(int size, double diagonal) : size_(size), large_(size <= kSmall ? 0 : count()) {
  add_to_diagonal(diagonal);
}

void Matrix::add_to_diagonal(double value) {
  for (int i = 0; i < size_; ++i) (*this)(i, i) += value;
}

void Matrix::add(const Matrix& other, double factor) {
  add_multiple(values(), other.values(), factor, count());
}

void Matrix::scale_rows(std::span<const double> factors) {
  for (int row = 0; row < size_ && !factors.empty(); ++row) {
    for (int column = 0; column < size_; ++column) (*this)(row, column) *= factors[row];
  }
}

void Matrix::scale_columns(std::span<const double> factors) {
  for (int row = 0; row < size_ && !factors.empty(); ++row) {
    for (int column = 0; column < size_; ++column) (*this)(row, column) *= factors[column];
  }
}

Matrix operator*(const Matrix& a, const Matrix& b) {
  const int size = a.size_;
  Matrix product(size);
  for (int row = 0; row < size; ++row) {
    for (int k = 0; k < size; ++k) add_multiple(&product(row, 0), &b.values()[k * size], a(row, k), size);
  }
  return product;
}

std::vector<double> Matrix::times(std::span<const double> vector) const {
  std::vector<double> product(size_);
  for (int row = 0; row < size_; ++row) {
    for (int column = 0; column < size_; ++column) product[row] += (*this)(row, column) * vector[column];
  }
  return product;
}

void Matrix::solve(std::span<double> columns, bool pivot) && {
  Matrix& a = *this;
  const std::size_t width = columns.size() / size_;
  const auto right = [&](int row) { return columns.data() + row * width; };
  for (int k = 0; k < size_; ++k) {
    int best = k;
    for (int row = k + 1; pivot && row < size_; ++row) {
      if (std::fabs(a(row, k)) > std::fabs(a(best, k))) best = row;
    }
    if (best != k) {
      std::swap_ranges(&a(k, 0), &a(k, 0) + size_, &a(best, 0));
      std::swap_ranges(right(k), right(k) + width, right(best));
    }
    a(k, k) = 1 / a(k, k);
    for (int row = k + 1; row < size_; ++row) {
      const double factor = -a(row, k) * a(k, k);
      add_multiple(&a(row, k) + 1, &a(k, k) + 1, factor, size_ - k - 1);
      add_multiple(right(row), right(k), factor, width);
    }
  }
  for (int k = size_ - 1; k >= 0; --k) {
    for (std::size_t i = 0; i < width; ++i) right(k)[i] *= a(k, k);
    for (int row = 0; row < k; ++row) add_multiple(right(row), right(k), -a(row, k), width);
  }
}

Matrix Matrix::inverse() && {
  Matrix result(size_, 1);
  std::move(*this).solve({result.values(), result.count()});
  return result;
}

}  // namespace isobit::reactor
