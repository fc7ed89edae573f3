// Uses the C library's functions in the ways that programs do. With replace_math.hpp it must still compile.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <random>
#include <valarray>

namespace {

struct Journal {
  int log(int entry) { return exp += entry; }
  int exp = 0;
};

}  // namespace

int main(int count, char**) {
#if !defined(__clang__) && !defined(__CUDACC__)
  static_assert(std::acos(-1.0) > 3);
#endif
  const double x = 0.37 * count;
  using std::sin;
  double (*const pointer)(double) = std::tanh;
  double sine = 0;
  double cosine = 0;
  sincos(x, &sine, &cosine);
  const double mixed = std::pow(2, count) + pow(2.0F, x) + sin(count) + std::exp(std::complex(x, x)).real() +
                       std::log(std::valarray{x})[0] + static_cast<double>(std::cos(1.0L * x)) + expf(0.5F) +
                       Journal().log(1) + sine * cosine;
  std::printf("%.6f\n", mixed + pointer(x));
}
