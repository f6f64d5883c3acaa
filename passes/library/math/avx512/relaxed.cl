// The shorter routines of ../relaxed.cl, with tables.

MATH T __ncpu_avx512_relaxed_cbrt(T x) {
  T rounded = third_of_exponent(x), mantissa = mantissa_of(FABS(x));
  U column = column_of(mantissa);
  T r = mantissa * LOOK_UP(LOGARITHMS, 0, column) - 1;
  T step = LOOK_UP(LOGARITHMS, 2, column) * LOOK_UP(THIRDS, 0, AS(U, rounded));
  return COPYSIGN(scale_by(step * r * relaxed_cbrt(r) + step, rounded - SIXTEENTHS), x);
}

// At the pole the table has a huge number, which cancels.
MATH T __ncpu_avx512_relaxed_tan(T x) {
  U column;
  T r = rest_of_angle(FABS(x), 16, PICK(true, false), &column);
  T step = LOOK_UP(TANGENTS, 0, column), slope = r * (r * r) * relaxed_near_tan_tail(r * r) + r;
  return finish_tan(x, (step + slope) / (1 - step * slope));
}

// The exponent multiplies the logarithm's rounding.
MATH T __ncpu_avx512_relaxed_pow(T x, T y) {
  T k, r = split_logarithm(FABS(x), &k), slope = PICK(near_log2, relaxed_near_log2)(r), logarithm = r * slope + k;
  T rounded = y * logarithm + SIXTEENTHS, n = rounded - SIXTEENTHS;
  T s = tame(PICK(y * r * slope + FMA(y, k, -n), FMA(y, logarithm, -n)));
  T power = stepped_exp(rounded, s, PICK(near_exp2, relaxed_near_exp2)(s));
  return flip_sign(y == 0 ? 1 : power, AS(U, x) & (((FLOOR(y) == y) & is_odd(y)) ? SIGN_BIT : 0));
}

#if PICK(0, 1)
MATH T __ncpu_avx512_relaxed_exp(T x) {
  T rounded = x * (1 / LN2) + SIXTEENTHS, r = tame((rounded - SIXTEENTHS) * -LN2 + x);
  return stepped_exp(rounded, r, relaxed_near_exp(r));
}

MATH T __ncpu_avx512_relaxed_exp2(T x) {
  T rounded = x + SIXTEENTHS, r = tame(x - (rounded - SIXTEENTHS));
  return stepped_exp(rounded, r, relaxed_near_exp2(r));
}

MATH T __ncpu_avx512_relaxed_log(T x) {
  T k, r = split_logarithm(x, &k);
  return r * relaxed_near_log(r) + k * LN2;
}

MATH T __ncpu_avx512_relaxed_log10(T x) {
  T k, r = split_logarithm(x, &k);
  return r * relaxed_near_log10(r) + k * LOG10_2;
}

MATH T __ncpu_avx512_relaxed_log2(T x) {
  T k, r = split_logarithm(x, &k);
  return r * relaxed_near_log2(r) + k;
}

MATH T __ncpu_avx512_relaxed_sin(T x) { return short_sin(x); }

// By the table, since the polynomial for half a turn would not give 1 for 0.
MATH T __ncpu_avx512_relaxed_cos(T x) {
  T sine, cosine, r = split_angle(FABS(x), &sine, &cosine, false), z = r * r;
  return finish_cos(x, cosine * (z * relaxed_near_cos_tail(z) + 1) - sine * r * (z * relaxed_near_sin_tail(z) + 1));
}

MATH T __ncpu_avx512_relaxed_atan2(T y, T x) {
  U column;
  T r = split_slope(finite_slope(y, x), &column);
  return unfold_finite_atan2(y, x, stepped_atan(column, r, relaxed_near_atan_tail(r * r)));
}
#endif
