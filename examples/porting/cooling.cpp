// One cause: sums of products, which a compiler may fuse, or keep in extended precision.

#include "cells.hpp"

PORTABLE double cell(int i) {
  double temperature = 400 + i / 7.0;
  for (int step = 0; step < 50; ++step) temperature = 0.97 * temperature + 8.79;
  return temperature;
}

int main() { return print_cells(); }
