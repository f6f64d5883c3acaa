// The commonest transcendentals, as polynomials without branches. They vectorise with the kernel, so no
// registers are saved around a call. And they stay fast where libmvec turns to scalar code for each lane,
// as it does for every result that underflows.
//
// The coefficients interpolate at Chebyshev nodes. The bounds hold whether or not the products are fused.

// (e^r - 1 - r) / r^2, for |r| up to ln(2) / 2. Terms are paired to keep the chain of dependencies short.
HELPER float exp_tail(float r) {
  float square = r * r, high = (0x1.55551ap-5f + r * 0x1.120b62p-7f) + square * 0x1.6d10fcp-10f;
  return (0x1p-1f + r * 0x1.5554dep-3f) + square * high;
}

HELPER double exp_tail(double r) {
  double square = r * r;
  double even = 0x1.a019b9149a3f4p-16 + square * 0x1.28917c89a733ep-22;
  double odd = 0x1.71de0db2f62f9p-19 + square * 0x1.af389ed0d3c19p-26;
  even = 0x1.0000000000001p-1 + square * (0x1.5555555553d68p-5 + square * (0x1.6c16c17889ef1p-10 + square * even));
  odd = 0x1.5555555555556p-3 + square * (0x1.11111111109b5p-7 + square * (0x1.a01a01a7c2f01p-13 + square * odd));
  return even + r * odd;
}

// The result is 2^n * e^r. Adding ROUNDER rounds to the integer n, and leaves n + 2 * BIAS in the low bits.
// Halves of that are the exponent fields of two factors, so a result can overflow or be subnormal.
//
// A product that underflows is slow on some processors. So an argument whose result is 0 is moved to where
// both factors are 0.
#define DEFINE(T, U, FRACTION_BITS, BIAS, LN2_HIGH, LN2_LOW)                                       \
  HELPER T rounder(T type) { return (T)(3ul << (FRACTION_BITS - 1)) + 2 * BIAS; }                  \
  HELPER T limit_exponent(T x, T unit) {                                                           \
    T capped = x > (BIAS + 2) * unit ? (BIAS + 2) * unit : x;                                      \
    return x < -(BIAS + FRACTION_BITS + 1) * unit ? -2 * BIAS * unit : capped;                     \
  }                                                                                                \
  HELPER T scaled_exp(T rounded, T r) {                                                            \
    U both = AS(U, rounded), half_of_both = both >> 1;                                             \
    T first = AS(T, half_of_both << FRACTION_BITS), excess = r * r * exp_tail(r) + r;              \
    return (excess * first + first) * AS(T, (both - half_of_both) << FRACTION_BITS);               \
  }                                                                                                \
  ROUTINE T exp(T x) {                                                                             \
    x = limit_exponent(x, (T)LN2);                                                                 \
    T rounded = x * (T)(1 / LN2) + rounder(x), n = rounded - rounder(x);                           \
    return scaled_exp(rounded, n * -LN2_LOW + (n * -LN2_HIGH + x));                                \
  }                                                                                                \
  ROUTINE T exp2(T x) {                                                                            \
    x = limit_exponent(x, (T)1);                                                                   \
    T rounded = x + rounder(x);                                                                    \
    return scaled_exp(rounded, (x - (rounded - rounder(x))) * (T)LN2);                             \
  }                                                                                                \
  ROUTINE T __ncpu_fast_exp(T x) { return exp(x); }                                                \
  ROUTINE T __ncpu_fast_exp2(T x) { return exp2(x); }
// The high part of ln(2) is so short that its product with n is exact.
DEFINE(float, uint, 23, 127, 0x1.62e4p-1f, 0x1.7f7d1cp-20f)
DEFINE(double, ulong, 52, 1023, 0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45)
#undef DEFINE

// x is 2^n * (1 + f), where 1 + f lies between the square roots of 1/2 and 2.
ROUTINE float log(float x) {
  const int root_of_half = 0x3f3504f3;
  bool is_subnormal = x < 0x1p-126f;
  int offset = (int)(AS(uint, x * (is_subnormal ? 0x1p23f : 1)) - root_of_half);
  float n = (offset >> 23) - (is_subnormal ? 23 : 0), f = AS(float, (offset & 0x7fffff) + root_of_half) - 1;
  float square = f * f;
  float even = 0x1.99a012p-3f + square * (0x1.22ea5ap-3f + square * 0x1.048f72p-3f);
  float odd = -0x1.548382p-3f + square * (-0x1.0cda32p-3f + square * -0x1.3a4ff6p-4f);
  float tail = -0x1.fffffep-2f + f * ((0x1.555554p-2f + square * even) + f * (-0x1.00020cp-2f + square * odd));
  float regular = n * (float)LN2 + (square * tail + f);
  float irregular = x == 0 ? -INFINITY : NAN;
  regular = x == INFINITY ? x : regular;
  return x > 0 ? regular : irregular;
}

ROUTINE float __ncpu_fast_log(float x) { return log(x); }
ROUTINE double __ncpu_fast_log(double x) { return libm_log2(x) * LN2; }

// x^y for a y that is no integer. The error grows with y, and is within 8 ULP up to a size of 4. Calls with
// one x share its logarithm.
ROUTINE double __ncpu_fractional_pow(double x, double y) {
  const ulong root_of_half = 0x3fe6a09e667f3bcd, one = AS(ulong, 1.0), fraction_bits = (1ul << 52) - 1;
  double size = FABS(x);
  bool is_subnormal = size < 0x1p-1022;
  ulong offset = AS(ulong, size * (is_subnormal ? 0x1p52 : 1)) + (one - root_of_half);
  double n = AS(double, offset >> 52 | AS(ulong, 0x1p52)) - (0x1p52 + (is_subnormal ? 1023 + 52 : 1023));
  n = size == 0 ? -INFINITY : size == INFINITY ? size : n;

  // The logarithm of m is 2 atanh(s).
  double m = AS(double, (offset & fraction_bits) + root_of_half), s = (m - 1) / (m + 1), z = s * s, zz = z * z;
  double even = 0x1.c71c71d7e5cbbp-3 + zz * (0x1.3b18b888c5bedp-3 + zz * 0x1.0877e90725b9ep-3);
  double odd = 0x1.249249248e53bp-2 + zz * (0x1.745d09f1d2df8p-3 + zz * 0x1.1018bb6aee88dp-3);
  double tail = (0x1.999999999999ep-2 + zz * even) + z * odd;
  double logarithm = s * (2 + z * (2.0 / 3 + z * tail));

  double exponent = y * n + y * (1 / LN2) * logarithm, limited = limit_exponent(exponent, 1.0);
  double rounded = limited + rounder(x);
  // The high part of y is so short that its product with n is exact.
  double y_high = AS(double, AS(ulong, y) & ~0xffful);
  double r = ((y_high * n - (rounded - rounder(x))) + (y - y_high) * n) * LN2 + y * logarithm;
  double power = scaled_exp(rounded, limited == exponent ? r : 0);
  return x >= 0 || x == -INFINITY ? power : NAN;
}
