// The few arithmetic and atomic built-ins that the run tests and the generator use.
// Only one fibre runs at a time, so an atomic is a plain update.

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
BUILTIN uint rotate(uint x, uint by) { return x << by | x >> -by; }
BUILTIN uint add_sat(uint a, uint b) { return a + b < a ? UINT_MAX : a + b; }

#define MATH(name)                                                                                 \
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

#define UPDATE(name, T, space, result, ...)                                                        \
  BUILTIN T name(volatile space T *p, ##__VA_ARGS__) {                                             \
    T old = *p;                                                                                    \
    *p = result;                                                                                   \
    return old;                                                                                    \
  }
#define ATOMICS(T, space)                                                                          \
  UPDATE(atomic_inc, T, space, old + 1)                                                            \
  UPDATE(atomic_add, T, space, old + x, T x)                                                       \
  UPDATE(atomic_sub, T, space, old - x, T x)                                                       \
  UPDATE(atomic_and, T, space, old & x, T x)                                                       \
  UPDATE(atomic_or, T, space, old | x, T x)                                                        \
  UPDATE(atomic_xor, T, space, old ^ x, T x)                                                       \
  UPDATE(atomic_min, T, space, min(old, x), T x)                                                   \
  UPDATE(atomic_max, T, space, max(old, x), T x)                                                   \
  UPDATE(atomic_xchg, T, space, x, T x)                                                            \
  UPDATE(atomic_cmpxchg, T, space, old == expected ? x : old, T expected, T x)

ATOMICS(int, global)
ATOMICS(int, local)
ATOMICS(uint, global)
ATOMICS(uint, local)
