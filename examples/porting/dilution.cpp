// One cause: divisions of floats, which fast math approximates.

#include "cells.hpp"

PORTABLE double cell(int i) {
  auto concentration = static_cast<float>(i);
  for (int step = 0; step < 20; ++step) concentration /= 1.3F;
  return concentration;
}

int main() { return print_cells(); }
