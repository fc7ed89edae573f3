#pragma once

// A function marked ISOBIT_WIDE is compiled a second time for AVX-512, with all that it calls, and the
// processor picks one. It is for integer work, whose bits cannot depend on that choice.
#if defined(__AVX2__) && !defined(__clang__)
#define ISOBIT_WIDE __attribute__((target_clones("avx512f", "default"), flatten))
#else
#define ISOBIT_WIDE
#endif
