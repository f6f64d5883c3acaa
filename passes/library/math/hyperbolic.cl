// The hyperbolic functions and their inverses.

// (e^x + sign * e^-x) / 2, for an x that is not negative. With x = n * ln(2) + r, that is a sum of multiples of
// cosh(r) and sinh(r). It is worked out at half its size, since 2^(n - 1) can overflow where the result does not.
HELPER T hyperbolic(T x, T sign) {
  x = at_most(x, (T)((BIAS + 2.15) * LN2));
  T rounded = x * (T)(1 / LN2) + ROUNDER, r = reduce_by_ln2(x, rounded - ROUNDER), z = r * r;
  T rising = AS(T, (AS(U, rounded) << FRACTION_BITS) + AS(U, (T)0.25));
  T falling = sign * AS(T, 2 * AS(U, (T)0.25) - AS(U, at_most(rising, (T)0x1p40)));
  T even = rising + falling, odd = (rising - falling) * (r * z * sinh_tail(z) + r);
  return 2 * (even + (even * (z * cosh_tail(z)) + odd));
}

MATH T sinh(T x) {
  T result = COPYSIGN(hyperbolic(FABS(x), (T)-1), x);
  return FABS(x) < (T)0x1p-60 ? x : result;
}

MATH T cosh(T x) { return hyperbolic(FABS(x), (T)1); }

MATH T tanh(T x) {
  T excess = scaled_expm1(2 * at_most(FABS(x), (T)20), (T)1);
  return COPYSIGN(excess / (excess + 2), x);
}

// From here on, both inverses are log(2 * x), and 1 + x rounds to x.
#define FAR PICK(0x1p26f, 0x1p55)

MATH T asinh(T x) {
  T size = FABS(x), near = size + x * x / (1 + SQRT(x * x + 1));
  return COPYSIGN(shifted_log1p(size < FAR ? near : size, size < FAR ? (T)0 : (T)1), x);
}

MATH T acosh(T x) {
  T near = (x - 1) + SQRT((x - 1) * (x + 1));
  T result = shifted_log1p(x < FAR ? near : x, x < FAR ? (T)0 : (T)1);
  return x >= 1 ? result : NAN;
}

MATH T atanh(T x) { return COPYSIGN((T)0.5 * shifted_log1p(2 * FABS(x) / (1 - FABS(x)), (T)0), x); }
