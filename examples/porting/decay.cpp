// One cause: a tail of subnormal floats, which -DFLUSH on an x86 CPU or --ftz=true on a GPU turns into zeros.

#ifdef FLUSH
#include <xmmintrin.h>
#endif

#include "cells.hpp"

PORTABLE double cell(int i) {
  float activity = 1;
  for (int step = 0; step < i / 16; ++step) activity *= 0.67F;
  return activity;
}

int main() {
#ifdef FLUSH
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
  return print_cells();
}
