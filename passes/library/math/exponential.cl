// The result is 2^n * e^r. Adding EXPONENT_ROUNDER leaves n + 2 * BIAS in the low bits. Halves of that are the
// exponent fields of two factors, so a result can overflow or be subnormal.

#define EXPONENT_ROUNDER (ROUNDER + 2 * BIAS)
// The high part is so short that its product with n is exact.
#define LN2_HIGH PICK(0x1.62e4p-1f, 0x1.62e42fefa38p-1)
#define LN2_LOW PICK(0x1.7f7d1cp-20f, 0x1.ef35793c7673p-45)

HELPER T first_factor(T rounded) { return AS(T, AS(U, rounded) >> 1 << FRACTION_BITS); }
HELPER T second_factor(T rounded) { return AS(T, (AS(U, rounded) << FRACTION_BITS) - AS(U, first_factor(rounded))); }

// Where 2^n is known to be a normal number, one factor is enough.
#define FIELD_ROUNDER (ROUNDER + BIAS)
HELPER T power_of_two(T rounded) { return AS(T, AS(U, rounded) << FRACTION_BITS); }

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

// Up to here, one factor and a constant are enough. That factor is 2^n / LIFT, and is 0 where the result is.
#define LARGE_EXPONENT (BIAS - FRACTION_BITS - 3)
#define LEAST_EXPONENT (-BIAS - FRACTION_BITS - 2)
#define LIFTED_ROUNDER (ROUNDER - LEAST_EXPONENT)
#define LIFT PICK(0x1p-25f, 0x1p-54)

// The slope is times LIFT.
HELPER T lifted_exp(T rounded, T r, T slope) { return (r * slope + LIFT) * power_of_two(rounded); }

MATH T __ncpu_rare_exp(bool is_large, T otherwise, T x) {
  x = limit_exponent(x, (T)LN2);
  T rounded = x * (T)(1 / LN2) + EXPONENT_ROUNDER, power = scaled_exp(rounded, reduce_by_ln2(x, rounded - EXPONENT_ROUNDER));
  return is_large ? power : otherwise;
}

HELPER T finish_exp(T x, T value) { return __ncpu_rare_exp(x > (T)(LARGE_EXPONENT * LN2), value, x); }

MATH T exp(T x) {
  T raised = at_least(x, (T)(LEAST_EXPONENT * LN2)), rounded = raised * (T)(1 / LN2) + LIFTED_ROUNDER;
  T r = reduce_by_ln2(raised, rounded - LIFTED_ROUNDER);
  return finish_exp(x, lifted_exp(rounded, r, r * exp_tail(r, LIFT) + LIFT));
}

MATH T __ncpu_rare_exp2(bool is_large, T otherwise, T x) {
  x = limit_exponent(x, (T)1);
  T rounded = x + EXPONENT_ROUNDER, power = scaled_exp2(rounded, x - (rounded - EXPONENT_ROUNDER));
  return is_large ? power : otherwise;
}

HELPER T finish_exp2(T x, T value) { return __ncpu_rare_exp2(x > LARGE_EXPONENT, value, x); }

MATH T exp2(T x) {
  T raised = at_least(x, (T)LEAST_EXPONENT), rounded = raised + LIFTED_ROUNDER, r = raised - (rounded - LIFTED_ROUNDER);
  return finish_exp2(x, lifted_exp(rounded, r, exp2_tail(r, LIFT)));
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
  T result = 2 * scaled_expm1(at_most(at_least(x, least), most), (T)0.5);
  return FABS(x) < (T)0x1p-60 ? x : result;
}
