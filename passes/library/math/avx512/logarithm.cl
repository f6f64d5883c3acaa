// An argument is split into 2^k * (1 + r), where |r| is at most about 1/30. k need not be whole, but it is exact.
// It is 0 around 1, so no digits cancel there, and it is infinite for 0 and for infinity.

HELPER U column_of(T mantissa) { return AS(U, mantissa * 15 + (ROUNDER - 15)); }

// Gives k. 1 + r is the product of the two factors.
HELPER T split_factors(T x, T *mantissa, T *reciprocal) {
  *mantissa = mantissa_of(x);
  U column = column_of(*mantissa);
  *reciprocal = LOOK_UP(LOGARITHMS, 0, column);
  return exponent_of(x) + LOOK_UP(LOGARITHMS, 1, column);
}

// Gives r.
HELPER T split_logarithm(T x, T *k) {
  T mantissa, reciprocal;
  *k = split_factors(x, &mantissa, &reciprocal);
  return FMA(mantissa, reciprocal, (T)-1);
}

MATH T __ncpu_avx512_log(T x) {
  T k, r = split_logarithm(x, &k);
  return k * (T)LN2 + (r * r * near_log_tail(r) + r);
}

MATH T __ncpu_avx512_log2(T x) {
  T k, r = split_logarithm(x, &k);
  return r * near_log2(r) + k;
}

MATH T __ncpu_avx512_log10(T x) {
  T k, r = split_logarithm(x, &k);
  return k * LOG10_2_HIGH + (r * near_log10(r) + k * LOG10_2_LOW);
}
