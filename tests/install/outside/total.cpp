#include <cstdio>
#include <isobit/arithmetic/elementary.hpp>
#include <isobit/arithmetic/exact_sum.hpp>
#include <vector>

int main() { std::printf("%g\n", isobit::sum(std::vector<double>{1e100, isobit::exp2(3.0), -1e100})); }
