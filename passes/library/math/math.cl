// The inexact math functions. Each is one algorithm without branches, so it gives the same bits at every width.
//
// A MATH routine stays a call until the `arithmetic` stage. One named `__ncpu_rare_*` is for arguments that are too
// costly to handle every time: it must give its second parameter back unless its first is true, and is then not called.
//
// `__ncpu_fast_*` takes a function's place under fast math, as may those of relaxed.cl. avx512/ has the routines for processors with AVX-512.
//
// Sums of products may or may not be fused, and the error bounds hold either way. Where it matters, `fused` is used.

#define MATH __attribute__((overloadable, noinline, const))
// A constant `scale` multiplies the coefficients, and so costs nothing.
#define POLYNOMIAL(T, name, ...)                                                                   \
  HELPER T name(T x, T scale) {                                                                    \
    const T terms[] = {__VA_ARGS__};                                                               \
    return polynomial(x, terms, sizeof terms / sizeof(T), scale);                                  \
  }                                                                                                \
  __attribute__((unused)) HELPER T name(T x) { return name(x, (T)1); }

// Rows of 16 numbers. The row is a constant, and only the low four bits of the index count.
#define TABLE(T, name, ...) static constant T name##_of_##T[] = {__VA_ARGS__};
#define LOOK_UP(name, row, index) look_up(PICK(name##_of_float, name##_of_double), row, index)

QUERY bool has_fma(void) __asm__("ncpu.has_fma");

// a * b + c, with the product exact. Without the instruction the sum may round twice, unless it cancels.
HELPER float fused(float a, float b, float c) {
  float single = FMA(a, b, c), emulated = (double)a * b + c;
  return has_fma() ? single : emulated;
}

HELPER double fused(double a, double b, double c) {
#pragma clang fp contract(off)
  // Dekker's product. Rounding to 26 bits leaves at most 26 for the rest.
  const ulong half_unit = 1 << 26, kept = -(1l << 27);
  double a_high = AS(double, (AS(ulong, a) + half_unit) & kept), a_low = a - a_high;
  double b_high = AS(double, (AS(ulong, b) + half_unit) & kept), b_low = b - b_high;
  double product = a * b, lost = (((a_high * b_high - product) + a_high * b_low) + a_low * b_high) + a_low * b_low;
  double single = FMA(a, b, c), emulated = (product + c) + lost;
  return has_fma() ? single : emulated;
}

// The higher terms of a long polynomial form two chains, which run side by side.
#define DEFINE(T, U)                                                                               \
  HELPER T horner(T x, const T *terms, int count, int first, int step, T scale) {                  \
    int last = first + (count - 1 - first) / step * step;                                          \
    T sum = terms[last] * scale;                                                                   \
    _Pragma("unroll") for (int index = last - step; index >= first; index -= step) {               \
      T term = terms[index] * scale;                                                               \
      sum = sum * x + term;                                                                        \
    }                                                                                              \
    return sum;                                                                                    \
  }                                                                                                \
  HELPER T polynomial(T x, const T *terms, int count, T scale) {                                   \
    if (count < 7)                                                                                 \
      return horner(x, terms, count, 0, 1, scale);                                                 \
    T even = horner(x * x, terms, count, 2, 2, scale), odd = horner(x * x, terms, count, 1, 2, scale); \
    T first = terms[0] * scale;                                                                    \
    return (even * x + odd) * x + first;                                                           \
  }
EACH_WIDE_FLOAT(DEFINE)
#undef DEFINE

#include "avx512/constants.h"
#include "constants.h"
#include "large_angles.cl"

// The files of `each_type.cl` are read once for each type T, whose unsigned integer is U.
#define FRACTION_BITS PICK(23, 52)
#define BIAS PICK(127, 1023)
#define SIGN_BIT ((U)1 << (BITS(T) - 1))
// Adding it rounds to an integer, which is then in the low bits of the sum.
#define ROUNDER ((T)(3ul << (FRACTION_BITS - 1)))

#define T float
#define U uint
#define PICK(for_float, for_double) for_float
#include "each_type.cl"

#define T double
#define U ulong
#define PICK(for_float, for_double) for_double
#include "each_type.cl"

ROUTINE half sincos(half x, half *cosine) {
  *cosine = cos((float)x);
  return sin((float)x);
}

// In float, the sum would round twice.
ROUTINE half fma(half x, half y, half z) { return (double)x * (double)y + (double)z; }
