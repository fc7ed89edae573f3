// Two causes: a reacting mixture heats itself, through exp and through sums of products.

#include <cmath>

#include "cells.hpp"

PORTABLE double cell(int i) {
  double temperature = 900 + i / 20.0;
  double fuel = 1;
  for (int step = 0; step < 200; ++step) {
    const double burnt = fuel * (1 - std::exp(-250 * std::exp(-12000 / temperature)));
    fuel -= burnt;
    temperature += 1100 * burnt;
  }
  return temperature;
}

int main() { return print_cells(); }
