#pragma once

// Refuses the compiler modes that change values and that a macro reveals; self_check.hpp finds the others.

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "isobit's arithmetic cannot work under fast math: add -fno-fast-math after the other flags"
#endif

// 16 differs from 0 only for _Float16.
#if defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16
#error "isobit's arithmetic cannot work with x87 extended precision: add -msse2 -mfpmath=sse"
#endif

static_assert(sizeof(0.5) == sizeof(double), "isobit's arithmetic needs -fno-single-precision-constant");
