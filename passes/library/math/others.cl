// The functions that belong to no family.

MATH T hypot(T x, T y) {
  T squares = x * x + y * y, scale = safe_scale(squares, 1);
  T result = SQRT(x * scale * (x * scale) + y * scale * (y * scale)) * safe_scale(squares, -1);
  return (IS_INFINITE(x) | IS_INFINITE(y)) ? INFINITY : result;
}

MATH T __ncpu_rare_fmod(bool is_long, T otherwise, T x, T y) { return is_long ? libm_fmod(x, y) : otherwise; }

// While the quotient is a small integer, the remainder is exact. Rounding may make that integer one too large,
// which cannot be mended if the negative rest was flushed to -0.
MATH T fmod(T x, T y) {
  T size = FABS(x), divisor = FABS(y), quotient = TRUNC(size / divisor);
  T rest = fused(-quotient, divisor, size), mended = rest + divisor;
  bool is_short = has_fma() & (quotient < (U)1 << FRACTION_BITS) & (divisor < INFINITY) & (AS(U, rest) != SIGN_BIT);
  return __ncpu_rare_fmod(!is_short, COPYSIGN(rest < 0 ? mended : rest, x), x, y);
}

MATH T __ncpu_rare_remainder(bool is_hard, T otherwise, T x, T y) { return is_hard ? libm_remainder(x, y) : otherwise; }

// As `fmod`. A quotient that rounding has taken past the middle between two integers leaves too much.
MATH T remainder(T x, T y) {
  T size = FABS(x), divisor = FABS(y), quotient = RINT(size / divisor), rest = fused(-quotient, divisor, size);
  bool is_easy = has_fma() & (quotient < (U)1 << (FRACTION_BITS - 1)) & (2 * FABS(rest) <= divisor) & (divisor < INFINITY);
  return __ncpu_rare_remainder(!is_easy, flip_sign(rest, AS(U, x)), x, y);
}

// OpenCL wants seven bits of the quotient. A tiny divisor is lifted, so that no rest on the way is subnormal and flushed.
// The inner `fmod` keeps the lifted x from overflowing.
ROUTINE T remquo(T x, T y, int *quotient) {
  T lift = FABS(y) < (T)0x1p-60 ? (T)0x1p60 : 1, divisor = FABS(y) * lift;
  T reduced = fmod(fmod(FABS(x), 128 * divisor) * lift, 128 * divisor), rest = remainder(reduced, divisor);
  T multiple = RINT(reduced / divisor - rest / divisor);
  int low_bits = (int)(multiple == multiple ? multiple : 0) & 127;
  *quotient = (x < 0) != (y < 0) ? -low_bits : low_bits;
  return rest * COPYSIGN(1 / lift, x);
}

ROUTINE T lgamma_r(T x, int *sign) {
  *sign = x > 0 || x != x ? 1 : x == FLOOR(x) ? 0 : is_odd(FLOOR(x)) ? -1 : 1;
  return libm_lgamma(x);
}
