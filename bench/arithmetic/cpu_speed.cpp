// Prints nanoseconds per element on one core: name, the C library, isobit, isobit over an array.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <functional>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "arithmetic/functions.hpp"
#include "arithmetic/terms.hpp"
#include "isobit/arithmetic/exact_sum.hpp"
#include "isobit/arithmetic/vectorised.hpp"

namespace {

// More than a branch predictor can learn, and little enough to stay in the second-level cache.
constexpr std::size_t kCount = 1 << 15;

double nanoseconds(const std::function<void()>& pass) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e9 * static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec);
  };
  double best = INFINITY;
  for (int repeat = 0; repeat < 40; ++repeat) {
    const double start = now();
    pass();
    best = std::min(best, now() - start);
  }
  return best / kCount;
}

template <class T>
using Pass = void (*)(const T* x, const T* y, T* result);

template <class T>
void time_function(const char* name, double low, double high, std::initializer_list<Pass<T>> passes) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): benchmarks repeat
  std::vector<T> x(kCount);
  std::vector<T> y(kCount);
  std::vector<T> result(kCount);
  for (T& value : x) value = std::uniform_real_distribution<T>(low, high)(random);
  for (T& value : y) value = std::uniform_real_distribution<T>(-high, high)(random);
  std::printf("%s%s", name, sizeof(T) == 4 ? "f" : "");
  for (const Pass<T> pass : passes)
    std::printf(" %.2f", nanoseconds([&] { pass(x.data(), y.data(), result.data()); }));
  std::puts("");
}

#define EACH(call)                                             \
  [](const T* x, [[maybe_unused]] const T* y, T* result) {     \
    for (std::size_t i = 0; i < kCount; ++i) result[i] = call; \
  }
#define UNARY(name, low, high)                                       \
  time_function<T>(#name, low, high,                                 \
                   {EACH(std::name(x[i])), EACH(isobit::name(x[i])), \
                    [](const T* x, const T*, T* result) { isobit::name(x, result, kCount); }});
#define BINARY(name, low, high)                                                  \
  time_function<T>(#name, low, high,                                             \
                   {EACH(std::name(x[i], y[i])), EACH(isobit::name(x[i], y[i])), \
                    [](const T* x, const T* y, T* result) { isobit::name(x, y, result, kCount); }});

template <class T>
void time_functions() {
  ISOBIT_UNARY_FUNCTIONS(UNARY)
  ISOBIT_BINARY_FUNCTIONS(BINARY)
}

// The columns are a plain loop, one exact term at a time, and the exact function over the array.
void time_sums(const char* data, int exponent) {
  const std::vector<double> x = isobit::test::random_terms(kCount, -exponent, exponent);
  volatile double sink = 0;
  std::printf("sum-%s %.2f %.2f %.2f\n", data,
              nanoseconds([&] { sink = std::accumulate(x.begin(), x.end(), 0.0); }), nanoseconds([&] {
                isobit::ExactSum total;
                for (const double term : x) total.add(term);
                sink = total.value();
              }),
              nanoseconds([&] { sink = isobit::sum(x); }));
  std::printf("dot-%s %.2f %.2f %.2f\n", data,
              nanoseconds([&] { sink = std::inner_product(x.begin(), x.end(), x.begin(), 0.0); }),
              nanoseconds([&] {
                isobit::ExactDot total;
                for (const double term : x) total.add_product(term, term);
                sink = total.value();
              }),
              nanoseconds([&] { sink = isobit::dot(x, x); }));
}

}  // namespace

int main() {
  time_functions<double>();
  time_functions<float>();
  time_sums("6-decades", 10);
  time_sums("600-decades", 997);
}
