// The math functions that glibc lacks, or where it misses OpenCL's bound, built from those it has.
// With fast math, a function that glibc has goes to `__ncpu_fast_NAME` if there is one, else to glibc.

// libmvec's float forms are off by 3.8, 3.3 and 2.1 ULP, where 3, 3 and 2 are allowed.
ROUTINE float exp10(float x) { return libm_exp10((double)x); }
ROUTINE float log10(float x) { return libm_log10((double)x); }
ROUTINE float log1p(float x) { return libm_log1p((double)x); }

// libmvec's cbrtf and libm's cbrt are off by 3 ULP, where 2 are allowed. One Newton step mends both.
#define DEFINE(T, U)                                                                               \
  ROUTINE T cbrt(T x) {                                                                            \
    T root = libm_cbrt(x);                                                                         \
    return x == 0 || IS_INFINITE(x) ? root : root + (x / (root * root) - root) * (T)(1.0 / 3);        \
  }
EACH_WIDE_FLOAT(DEFINE)
#undef DEFINE

HELPER bool is_odd(double integer) { return FLOOR(integer / 2) * 2 != integer; }

// x less the nearest integer, which is exact.
HELPER double offset_from_integer(double x) { return x - RINT(x); }

// sin(pi * x) for x in [-1/2, 1/2], with what the product lost put back.
HELPER double sin_of_half_turns(double x) {
  const double pi_low = 0x1.1a62633145c07p-53;
  double angle = PI * x, lost = FMA(x, PI, -angle) + x * pi_low;
  return libm_sin(angle) + lost * (1 - 4 * x * x);
}

ROUTINE double sinpi(double x) {
  double offset = offset_from_integer(x), value = sin_of_half_turns(offset);
  return offset == 0 ? COPYSIGN(0.0, x) : is_odd(RINT(x)) ? -value : value;
}

ROUTINE double cospi(double x) {
  double offset = FABS(offset_from_integer(x)), value = sin_of_half_turns(0.5 - offset);
  return offset == 0.5 ? 0 : is_odd(RINT(x)) ? -value : value;
}

ROUTINE double tanpi(double x) {
  double offset = offset_from_integer(x), size = FABS(offset);
  bool is_steep = size > 0.25;
  double value = libm_tan(PI * (is_steep ? 0.5 - size : size));
  double zero = COPYSIGN(0.0, is_odd(x) ? -x : x);
  return offset == 0 ? zero : COPYSIGN(is_steep ? 1 / value : value, offset);
}

ROUTINE double pown(double x, int n) { return libm_pow(x, (double)n); }

ROUTINE double rootn(double x, int n) {
  // Rounding 1/n would cost hundreds of ULP for a large x, so the first-order term is put back.
  double inverse = 1.0 / n, lost = FMA(-inverse, (double)n, 1.0) * inverse;
  double root = libm_pow(FABS(x), inverse);
  root = root > 0 && root < INFINITY ? root + root * (lost * libm_log(FABS(x))) : root;
  return n & 1 ? COPYSIGN(root, x) : n == 0 || x < 0 ? NAN : root;
}

ROUTINE float sinpi(float x) { return sinpi((double)x); }
ROUTINE float cospi(float x) { return cospi((double)x); }
ROUTINE float tanpi(float x) { return tanpi((double)x); }
ROUTINE float pown(float x, int n) { return pown((double)x, n); }
ROUTINE float rootn(float x, int n) { return rootn((double)x, n); }

#define DEFINE(T, U)                                                                               \
  ROUTINE T acospi(T x) { return libm_acos((double)x) / PI; }                                      \
  ROUTINE T asinpi(T x) { return libm_asin((double)x) / PI; }                                      \
  ROUTINE T atanpi(T x) { return libm_atan((double)x) / PI; }                                      \
  ROUTINE T atan2pi(T y, T x) { return libm_atan2((double)y, (double)x) / PI; }                    \
  ROUTINE T sincos(T x, T *cosine) {                                                               \
    *cosine = libm_cos(x);                                                                         \
    return libm_sin(x);                                                                            \
  }                                                                                                \
  ROUTINE T powr(T x, T y) {                                                                       \
    bool is_indeterminate = y == 0 ? x == 0 || x == INFINITY : x == 1 && IS_INFINITE(y);           \
    T power = libm_pow(FABS(x), y);                                                                \
    return !(x >= 0) || y != y || is_indeterminate ? (T)NAN : power;                               \
  }                                                                                                \
  ROUTINE T lgamma_r(T x, int *sign) {                                                             \
    *sign = x > 0 || x != x ? 1 : x == FLOOR(x) ? 0 : is_odd(FLOOR(x)) ? -1 : 1;                   \
    return libm_lgamma(x);                                                                         \
  }
EACH_WIDE_FLOAT(DEFINE)
#undef DEFINE

ROUTINE half sincos(half x, half *cosine) {
  *cosine = libm_cos((float)x);
  return libm_sin((float)x);
}

// In float, the sum would round twice.
ROUTINE half fma(half x, half y, half z) { return (double)x * (double)y + (double)z; }
