// OpenCL's "common functions", and the math functions that only compare or round.

#define DEFINE(T, U)                                                                               \
  ROUTINE T min(T x, T y) { return y < x ? y : x; }                                                \
  ROUTINE T max(T x, T y) { return x < y ? y : x; }                                                \
  ROUTINE T clamp(T x, T low, T high) { return FMIN(FMAX(x, low), high); }                         \
  ROUTINE T degrees(T x) { return x * (T)(180 / PI); }                                             \
  ROUTINE T radians(T x) { return x * (T)(PI / 180); }                                             \
  ROUTINE T mix(T x, T y, T a) { return x + (y - x) * a; }                                         \
  ROUTINE T step(T edge, T x) { return x < edge ? (T)0 : (T)1; }                                   \
  ROUTINE T smoothstep(T low, T high, T x) {                                                       \
    T t = clamp((x - low) / (high - low), (T)0, (T)1);                                             \
    return t * t * (3 - 2 * t);                                                                    \
  }                                                                                                \
  ROUTINE T sign(T x) { return x != x ? (T)0 : x == 0 ? x : COPYSIGN((T)1, x); }                   \
  ROUTINE T fdim(T x, T y) { return x <= y ? (T)0 : x - y; }                                       \
  ROUTINE T maxmag(T x, T y) { return FABS(x) > FABS(y) ? x : FABS(y) > FABS(x) ? y : FMAX(x, y); } \
  ROUTINE T minmag(T x, T y) { return FABS(x) < FABS(y) ? x : FABS(y) < FABS(x) ? y : FMIN(x, y); }
EACH_WIDE_FLOAT(DEFINE)
#undef DEFINE

#define DEFINE(T, U)                                                                               \
  ROUTINE T fract(T x, T *whole) {                                                                 \
    T below_one = AS(T, (U)(AS(U, (T)1) - 1));                                                     \
    T rest = x - FLOOR(x);                                                                         \
    *whole = FLOOR(x);                                                                             \
    return x == 0 || IS_INFINITE(x) ? COPYSIGN((T)0, x) : rest > below_one ? below_one : rest;     \
  }                                                                                                \
  ROUTINE T modf(T x, T *whole) {                                                                  \
    *whole = TRUNC(x);                                                                             \
    return COPYSIGN(IS_INFINITE(x) ? (T)0 : x - TRUNC(x), x);                                      \
  }                                                                                                \
  ROUTINE T nan(U code) {                                                                          \
    U quiet = AS(U, (T)NAN);                                                                       \
    return AS(T, (U)(quiet | (code & (U)-1 >> 1)));                                                \
  }                                                                                                \
  ROUTINE T nextafter(T x, T y) {                                                                  \
    T outward = AS(T, (U)(AS(U, x) + 1)), inward = AS(T, (U)(AS(U, x) - 1));                       \
    T next = x == 0 ? COPYSIGN(AS(T, (U)1), y) : (x < y) == (x > 0) ? outward : inward;            \
    return x != x || y != y ? x + y : x == y ? y : next;                                           \
  }
EACH_FLOAT(DEFINE)
#undef DEFINE
