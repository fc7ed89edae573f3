#pragma once

// Stops an unchanged x86 program from flushing subnormal numbers to zero. Force it in first:
//
//     -I ISOBIT/src -include isobit/arithmetic/keep_subnormals.hpp

#if defined(__SSE__) && !defined(__CUDA_ARCH__)
#include <pmmintrin.h>

#define ISOBIT_FLUSH_BITS 0x8040U

// A shared library that was linked with fast math has turned flushing on by now.
__attribute__((constructor)) static void isobit_keep_subnormals() {
  _mm_setcsr(_mm_getcsr() & ~ISOBIT_FLUSH_BITS);
}

// NOLINTBEGIN(bugprone-reserved-identifier): these are the calls to disarm
#undef _MM_SET_FLUSH_ZERO_MODE
#undef _MM_SET_DENORMALS_ZERO_MODE
#define _MM_SET_FLUSH_ZERO_MODE(mode) ((void)(mode))
#define _MM_SET_DENORMALS_ZERO_MODE(mode) ((void)(mode))
#define _mm_setcsr(state) _mm_setcsr((state) & ~ISOBIT_FLUSH_BITS)
// NOLINTEND(bugprone-reserved-identifier)
#endif
