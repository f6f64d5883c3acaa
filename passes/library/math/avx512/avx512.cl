// The routines for processors with AVX-512, for one type. Tables of 16 numbers, which stay in registers, shorten the
// polynomials, and the instructions for exponents handle subnormal numbers, infinities and NaN at no cost.
//
// `__ncpu_avx512_*` takes the place of a function, with fast math or without. relaxed.cl has the exceptions.
// Every such processor has FMA, so each sum of a product here is fused.

// src/emit/avx512.rs makes the code for these, which gives the same bits at every width.
#define INSTRUCTION(name) __asm__("ncpu.avx512." name PICK(".ps", ".pd"))
// x * 2^floor(n). For an infinite n, that is 0 or infinity even if x is NaN.
QUERY T scale_by(T x, T n) INSTRUCTION("scalef");
// floor(log2(|x|)), which is infinite for 0 and for infinity.
QUERY T exponent_of(T x) INSTRUCTION("getexp");
// From 1 up to 2. It is 1 for 0 and for infinity, and NaN below 0.
QUERY T mantissa_of(T x) INSTRUCTION("getmant");
// 1 / sqrt(x), to 14 bits.
QUERY T estimate_reciprocal_root(T x) INSTRUCTION("rsqrt14");
QUERY T look_up(constant T *table, uint row, U index) INSTRUCTION("lookup");

#include "exponential.cl"
#include "logarithm.cl"

#include "error_function.cl"
#include "inverse_trigonometric.cl"
#include "power.cl"
#include "roots.cl"
#include "trigonometric.cl"

#include "relaxed.cl"
