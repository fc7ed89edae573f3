#include <cstdio>
#include <cstdlib>

#include "isobit/processor/check.hpp"

// Runs before every static initialiser, since those may already hold instructions that the processor lacks.
extern "C" [[gnu::constructor(101)]] void isobit_guard_processor() {
  if (const char* problem = isobit_processor_problem()) {
    std::fprintf(stderr, "isobit: %s\n", problem);
    std::_Exit(1);
  }
}
