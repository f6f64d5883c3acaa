// The few arithmetic built-ins that the run tests and the generator use.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUILTIN __attribute__((overloadable))

#define ORDERED(T)                                                                                 \
  BUILTIN T min(T a, T b) { return b < a ? b : a; }                                                \
  BUILTIN T max(T a, T b) { return b > a ? b : a; }                                                \
  BUILTIN T clamp(T x, T low, T high) { return min(max(x, low), high); }

ORDERED(char)
ORDERED(uchar)
ORDERED(short)
ORDERED(ushort)
ORDERED(int)
ORDERED(uint)
ORDERED(long)
ORDERED(ulong)

BUILTIN uint popcount(uint x) { return __builtin_popcount(x); }
BUILTIN uint clz(uint x) { return x ? __builtin_clz(x) : 32; }
BUILTIN uint mul_hi(uint a, uint b) { return (ulong)a * b >> 32; }
BUILTIN ulong mul_hi(ulong a, ulong b) { return (unsigned _BitInt(128))a * b >> 64; }
BUILTIN long mul_hi(long a, long b) { return (_BitInt(128))a * b >> 64; }
BUILTIN uint rotate(uint x, uint by) { return x << by | x >> -by; }
BUILTIN uint add_sat(uint a, uint b) { return a + b < a ? UINT_MAX : a + b; }

#define SATURATING(T, least, greatest)                                                             \
  BUILTIN T convert_##T##_sat(double x) {                                                          \
    return x != x ? 0 : x <= least ? least : x >= (double)greatest ? greatest : (T)x;              \
  }                                                                                                \
  BUILTIN T convert_##T##_sat(float x) { return convert_##T##_sat((double)x); }

SATURATING(char, CHAR_MIN, CHAR_MAX)
SATURATING(uchar, 0, UCHAR_MAX)
SATURATING(short, SHRT_MIN, SHRT_MAX)
SATURATING(ushort, 0, USHRT_MAX)
SATURATING(int, INT_MIN, INT_MAX)
SATURATING(uint, 0, UINT_MAX)
SATURATING(long, LONG_MIN, LONG_MAX)
SATURATING(ulong, 0, ULONG_MAX)

#define MATH(name)                                                                                 \
  BUILTIN half name(half x) { return __builtin_##name(x); }                                        \
  BUILTIN float name(float x) { return __builtin_##name(x); }                                      \
  BUILTIN double name(double x) { return __builtin_##name(x); }

MATH(fabs)
MATH(floor)
MATH(sqrt)
MATH(exp)
MATH(log)
MATH(sin)
MATH(cos)

BUILTIN float fmin(float a, float b) { return __builtin_fminf(a, b); }
BUILTIN float fmax(float a, float b) { return __builtin_fmaxf(a, b); }
BUILTIN float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
BUILTIN float pow(float x, float y) { return __builtin_powf(x, y); }
BUILTIN double pow(double x, double y) { return __builtin_pow(x, y); }

BUILTIN half fmin(half a, half b) { return __builtin_fminf(a, b); }
BUILTIN half fmax(half a, half b) { return __builtin_fmaxf(a, b); }

#define HALF_ACCESSES(space)                                                                       \
  BUILTIN float vload_half(size_t i, const space half *p) { return p[i]; }                         \
  BUILTIN void vstore_half(float x, size_t i, space half *p) { p[i] = x; }

HALF_ACCESSES(global)
HALF_ACCESSES(local)
HALF_ACCESSES(private)
HALF_ACCESSES(generic)
