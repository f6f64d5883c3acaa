// Shorter routines, for calls that have fast math and also rule out infinities and NaN, as `-cl-fast-relaxed-math` and
// `-ffast-math` do. They keep 10 digits of a double, and need not give an exact result where there is one.

// The exponent multiplies the logarithm's rounding.
MATH T __ncpu_relaxed_pow(T x, T y) {
  T n, f = split_regular(size_of_base(x, y), &n), s = PICK(f, f / (2 + f)), slope = relaxed_log2(PICK(s, s * s));
  T logarithm = s * slope + n, rounded = y * logarithm + FIELD_ROUNDER;
  T r = PICK(y * s * slope + fused(y, n, FIELD_ROUNDER - rounded), y * logarithm + (FIELD_ROUNDER - rounded));
  return finish_power(x, y, rounded, r, relaxed_exp2(r));
}

#if PICK(0, 1)
MATH T __ncpu_relaxed_exp(T x) {
  T raised = at_least(x, LEAST_EXPONENT * LN2), rounded = raised * (1 / LN2) + LIFTED_ROUNDER;
  T r = (rounded - LIFTED_ROUNDER) * -LN2 + raised;
  return finish_exp(x, lifted_exp(rounded, r, relaxed_exp(r, LIFT)));
}

MATH T __ncpu_relaxed_exp2(T x) {
  T raised = at_least(x, (T)LEAST_EXPONENT), rounded = raised + LIFTED_ROUNDER, r = raised - (rounded - LIFTED_ROUNDER);
  return finish_exp2(x, lifted_exp(rounded, r, relaxed_exp2(r, LIFT)));
}

MATH T __ncpu_relaxed_cbrt(T x) { return cube_root(x, false); }

HELPER T short_logarithm(T x, T of_two) {
  T n, f = split_regular(x, &n), s = f / (2 + f);
  return finish_logarithm(x, of_two, (s * relaxed_log2(s * s) + n) * of_two);
}

MATH T __ncpu_relaxed_log(T x) { return short_logarithm(x, LN2); }
MATH T __ncpu_relaxed_log2(T x) { return short_logarithm(x, 1); }
MATH T __ncpu_relaxed_log10(T x) { return short_logarithm(x, LOG10_2); }

// One polynomial for half a turn. It is fitted a little low, so that no result is above 1.
HELPER T short_sine_past(T size, T half_turns) {
  T r = half_turns * (-2 * RIGHT_ANGLE_MIDDLE) + fused(half_turns, -PI, size);
  return r * (r * r) * relaxed_sin_tail(r * r) + r;
}

HELPER T short_sin(T x) {
  T rounded = FABS(x) * (1 / PI) + ROUNDER;
  return finish_sin(x, flip_sign(short_sine_past(FABS(x), rounded - ROUNDER), AS(U, rounded) << 63));
}

MATH T __ncpu_relaxed_sin(T x) { return short_sin(x); }

// That polynomial would not give 1 for 0.
MATH T __ncpu_relaxed_cos(T x) {
  T rounded = (FABS(x) * (1 / PI) + 0.5) + ROUNDER;
  T value = flip_sign(short_sine_past(FABS(x), (rounded - ROUNDER) - 0.5), AS(U, rounded) << 63);
  return finish_cos(x, FABS(x) < 0x1p-20 ? 1 : value);
}

HELPER T short_asin(T x) {
  T z, s = fold_sine(x, &z);
  return s * z * relaxed_asin_tail(z) + s;
}

MATH T __ncpu_relaxed_asin(T x) { return unfold_asin(x, short_asin(x)); }
MATH T __ncpu_relaxed_acos(T x) { return unfold_acos(x, short_asin(x)); }

MATH T __ncpu_relaxed_atan(T x) {
  T turned, slope = turn_back(x, &turned);
  return COPYSIGN(turned + (slope * (slope * slope) * relaxed_low_atan_tail(slope * slope) + slope), x);
}

// Gives the shorter side over the longer.
HELPER T finite_slope(T y, T x) {
  T height = FABS(y), width = FABS(x), longer = height > width ? height : width;
  T slope = (height < width ? height : width) / longer;
  return longer == 0 ? 0 : slope;
}

HELPER T unfold_finite_atan2(T y, T x, T angle) {
  angle = FABS(y) > FABS(x) ? RIGHT_ANGLE - angle : angle;
  return COPYSIGN(AS(U, x) & SIGN_BIT ? PI - angle : angle, y);
}

MATH T __ncpu_relaxed_atan2(T y, T x) {
  T slope = finite_slope(y, x);
  return unfold_finite_atan2(y, x, slope * (slope * slope) * relaxed_atan_tail(slope * slope) + slope);
}
#endif
