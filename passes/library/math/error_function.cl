// erf and erfc. The ends and the pole are those for which fit.py made the polynomials.

MATH T erf(T x) {
  T size = at_most(FABS(x), (T)PICK(4, 6)), exponent = size * erf_exponent(size);
  T rounded = exponent + FIELD_ROUNDER, r = exponent - (rounded - FIELD_ROUNDER), factor = power_of_two(rounded);
  return COPYSIGN(r * factor * exp2_tail(r) + (factor - 1), x);
}

MATH T erfc(T x) {
  const T pole = PICK(2, 4);
  T size = at_most(FABS(x), (T)PICK(10.25, 27.5)), inverse = 1 / (size + pole);
  T rounded = size * size * (T)(-1 / LN2) + EXPONENT_ROUNDER, n = rounded - EXPONENT_ROUNDER;
  T r = n * -LN2_LOW + fused(-size, size, n * -LN2_HIGH);
  T factor = scaled_erfc((size - pole) * inverse) * inverse * first_factor(rounded);
  T tail = (reduced_expm1(r) * factor + factor) * second_factor(rounded), mirrored = 2 - tail;
  T result = x < 0 ? mirrored : tail;
  return x == 0 ? 1 : result;
}
