// The math functions that read or set the exponent.

HELPER float power_of_two(float type, int exponent) { return AS(float, (uint)(exponent + 127) << 23); }
HELPER double power_of_two(double type, int exponent) { return AS(double, (ulong)(exponent + 1023) << 52); }

#define DEFINE(T, U, FRACTION_BITS, BIAS)                                                          \
  ROUTINE T frexp(T x, int *exponent) {                                                            \
    const U field = (U)(2 * BIAS + 1) << FRACTION_BITS;                                            \
    bool is_subnormal = (AS(U, x) & field) == 0;                                                   \
    U bits = AS(U, is_subnormal ? x * power_of_two(x, 64) : x);                                    \
    int found = (int)((bits & field) >> FRACTION_BITS) - (BIAS - 1) - (is_subnormal ? 64 : 0);     \
    bool has_exponent = x != 0 && FABS(x) < INFINITY;                                              \
    *exponent = has_exponent ? found : 0;                                                          \
    return has_exponent ? AS(T, (bits & ~field) | AS(U, (T)0.5)) : x;                              \
  }                                                                                                \
  ROUTINE int ilogb(T x) {                                                                         \
    int exponent;                                                                                  \
    frexp(x, &exponent);                                                                           \
    return x == 0 ? INT_MIN : FABS(x) < INFINITY ? exponent - 1 : INT_MAX;                         \
  }                                                                                                \
  ROUTINE T logb(T x) { return x == 0 ? (T)-INFINITY : FABS(x) < INFINITY ? (T)ilogb(x) : FABS(x); } \
  /* Of the two products, only the second can round. */                                            \
  ROUTINE T ldexp(T x, int n) {                                                                    \
    int exponent;                                                                                  \
    T fraction = frexp(x, &exponent);                                                              \
    int total = __builtin_elementwise_add_sat(exponent, n);                                        \
    total = __builtin_elementwise_min(__builtin_elementwise_max(total, 4 - 2 * BIAS), 2 * BIAS);   \
    return fraction * power_of_two(x, total >> 1) * power_of_two(x, total - (total >> 1));         \
  }                                                                                                \
  ROUTINE T __ncpu_scalbln(T x, long n) {                                                          \
    return ldexp(x, n < INT_MIN ? INT_MIN : n > INT_MAX ? INT_MAX : (int)n);                       \
  }
DEFINE(float, uint, 23, 127)
DEFINE(double, ulong, 52, 1023)
#undef DEFINE
