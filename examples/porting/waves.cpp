// One cause: the maths library.

#include <cmath>

#include "cells.hpp"

PORTABLE double cell(int i) { return std::exp(-i / 997.0) * std::sin(i / 31.0) * std::cos(i / 57.0); }

int main() { return print_cells(); }
