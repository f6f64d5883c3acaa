// LLVM vectorises the math in one work-item's loop, and in its vectors. That keeps the bits, also of rare arguments.
// RUN: %run-kernels %s --twin %s --device-flag=-DDEVICE --only scalar,default,loop,avx2,sse2

#ifdef DEVICE
#define EIGHT(f, to, from) vstore8(f(vload8(0, from)), 0, to)
#else
#define rsqrt(x) (1 / sqrt(x))
#define EIGHT(f, to, from) for (int lane = 0; lane < 8; lane++) (to)[lane] = f((from)[lane])
#endif

#define KERNELS(T, HUGE, TINY)                                                                        \
  static T argument_##T(int k) { return k % 37 == 5 ? HUGE : k % 41 == 7 ? TINY : k * (T)0.375f + 1; } \
  kernel void loop_##T(global T *restrict a, global T *restrict b, global T *restrict c, int count) { \
    for (int k = 0; k < count; k++) {                                                                 \
      T x = argument_##T(k);                                                                          \
      a[k] = sin(x), b[k] = log(x) + exp(-x / 8), c[k] = rsqrt(x);                                    \
    }                                                                                                 \
  }                                                                                                   \
  kernel void vectors_##T(global T *a, global T *b, int count) {                                      \
    for (int k = 0; k < count; k++) a[k] = argument_##T(k);                                           \
    for (int k = 0; k < count; k += 8) {                                                              \
      EIGHT(log, b + k, a + k);                                                                       \
      EIGHT(cos, a + k, a + k);                                                                       \
    }                                                                                                 \
  }

// LAUNCH: loop_float global=1 tolerance=1e-5 float[203] float[203] float[203] int=203
// LAUNCH: vectors_float global=1 tolerance=1e-5 float[200] float[200] int=200
KERNELS(float, 0x1p70f, 0x1p-140f)
// LAUNCH: loop_double global=1 tolerance=1e-12 double[203] double[203] double[203] int=203
// LAUNCH: vectors_double global=1 tolerance=1e-12 double[200] double[200] int=200
KERNELS(double, 0x1p700, 0x1p-1040)
