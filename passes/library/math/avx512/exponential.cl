// The result is 2^n * e^r, where n is a multiple of 1/16.

// Adding it rounds to such an n, whose fraction is then in the low four bits of the sum.
#define SIXTEENTHS (ROUNDER / 16)

// For a huge argument r is meaningless, and n alone must make the result 0 or infinity. Clearing the top bit of the
// exponent leaves a proper r as it is, and brings any other below 2, where each polynomial is positive and finite.
HELPER T tame(T r) { return AS(T, AS(U, r) & ~(SIGN_BIT >> 1)); }

// 2^n * (1 + r * slope)
HELPER T stepped_exp(T rounded, T r, T slope) {
  T step = LOOK_UP(POWERS_OF_TWO, 0, AS(U, rounded));
  return scale_by(step * r * slope + step, rounded - SIXTEENTHS);
}

MATH T __ncpu_avx512_exp(T x) {
  T rounded = x * (T)(1 / LN2) + SIXTEENTHS, n = rounded - SIXTEENTHS;
  T r = tame(reduce_by_ln2(x, n));
  return stepped_exp(rounded, r, near_exp(r));
}

MATH T __ncpu_avx512_exp2(T x) {
  T rounded = x + SIXTEENTHS, r = tame(x - (rounded - SIXTEENTHS));
  return stepped_exp(rounded, r, near_exp2(r));
}
