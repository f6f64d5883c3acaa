// The result is 2^n * e^r. Adding EXPONENT_ROUNDER leaves n + 2 * BIAS in the low bits. Halves of that are the
// exponent fields of two factors, so a result can overflow or be subnormal.

#define EXPONENT_ROUNDER (ROUNDER + 2 * BIAS)
// The high part is so short that its product with n is exact.
#define LN2_HIGH PICK(0x1.62e4p-1f, 0x1.62e42fefa38p-1)
#define LN2_LOW PICK(0x1.7f7d1cp-20f, 0x1.ef35793c7673p-45)

HELPER T first_factor(T rounded) { return AS(T, AS(U, rounded) >> 1 << FRACTION_BITS); }
HELPER T second_factor(T rounded) { return AS(T, (AS(U, rounded) << FRACTION_BITS) - AS(U, first_factor(rounded))); }

// A product that underflows is slow on some processors. So an argument whose result is 0 is moved to where both
// factors are 0. `unit` is the argument that gives 2.
HELPER T limit_exponent(T x, T unit) {
  T capped = at_most(x, (BIAS + 2) * unit);
  return x < -(BIAS + FRACTION_BITS + 1) * unit ? -2 * BIAS * unit : capped;
}

HELPER T reduce_by_ln2(T x, T n) { return n * -LN2_LOW + (n * -LN2_HIGH + x); }
HELPER T reduced_expm1(T r) { return r * r * exp_tail(r) + r; }

HELPER T scaled_exp(T rounded, T r) {
  return (reduced_expm1(r) * first_factor(rounded) + first_factor(rounded)) * second_factor(rounded);
}

HELPER T scaled_exp2(T rounded, T r) { return (r * exp2_tail(r) + 1) * first_factor(rounded) * second_factor(rounded); }

MATH T exp(T x) {
  x = limit_exponent(x, (T)LN2);
  T rounded = x * (T)(1 / LN2) + EXPONENT_ROUNDER;
  return scaled_exp(rounded, reduce_by_ln2(x, rounded - EXPONENT_ROUNDER));
}

MATH T exp2(T x) {
  x = limit_exponent(x, (T)1);
  T rounded = x + EXPONENT_ROUNDER;
  return scaled_exp2(rounded, x - (rounded - EXPONENT_ROUNDER));
}

MATH T exp10(T x) {
  const T high = 0x1.a934f0979a371p+1, low = PICK(0x1.2f346ep-24f, 0x1.7f2495fb7fa6dp-53);
  x = limit_exponent(x, 1 / high);
  T rounded = x * high + EXPONENT_ROUNDER;
  return scaled_exp2(rounded, x * low + fused(x, high, EXPONENT_ROUNDER - rounded));
}

// e^x - 1 times `scale`, which is 1 or 1/2. That product must be far from underflow, and 2^n * scale must be finite.
HELPER T scaled_expm1(T x, T scale) {
  T rounded = x * (T)(1 / LN2) + ROUNDER;
  T factor = AS(T, (AS(U, rounded) << FRACTION_BITS) + AS(U, scale));
  return reduced_expm1(reduce_by_ln2(x, rounded - ROUNDER)) * factor + (factor - scale);
}

MATH T expm1(T x) {
  const T least = -(FRACTION_BITS + 4) * LN2, most = (BIAS + 1.25) * LN2;
  T result = 2 * scaled_expm1(at_most(x < least ? least : x, most), (T)0.5);
  return FABS(x) < (T)0x1p-60 ? x : result;
}
