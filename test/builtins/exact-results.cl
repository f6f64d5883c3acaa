// Programs truncate these results to integers, so they must be exact, though OpenCL does not ask for that.
// RUN: %run-kernels %s --twin %s --device-flag=-DDEVICE --only default,scalar,avx2,sse2

#ifdef DEVICE
#define EXACT(computed, value) (computed)
#else
#define EXACT(computed, value) (value)
#endif

#define KERNEL(name, T, MOST_DIGITS)                                                               \
  kernel void name(global T *out) {                                                                \
    int i = get_global_id(0), digits = i % MOST_DIGITS;                                            \
    T x = i + 1, power = 1;                                                                        \
    for (int k = 0; k < digits; k++) power *= 10;                                                  \
    out += 8 * i;                                                                                  \
    out[0] = EXACT(cbrt(x * x * x), x);                                                            \
    out[1] = EXACT(pow((T)10, (T)digits), power);                                                  \
    out[2] = EXACT(log10(power), digits);                                                          \
    out[3] = EXACT(log2((T)(1 << digits)), digits);                                                \
    out[4] = EXACT(pow(x, (T)(i % 4)), i % 4 == 0 ? 1 : i % 4 == 1 ? x : i % 4 == 2 ? x * x : x * x * x); \
    out[5] = EXACT(2 * atan(x * INFINITY), (T)0x1.921fb54442d18p+1);                               \
    out[6] = EXACT(erf(x + 5), 1);                                                                 \
    out[7] = EXACT(rsqrt((T)(1L << 2 * digits)), (T)1 / (1 << digits));                            \
  }

// LAUNCH: floats global=250 float[2000]
KERNEL(floats, float, 11)
// LAUNCH: doubles global=5000 double[40000]
KERNEL(doubles, double, 23)

// Nor may a sine or a cosine pass 1 near a peak, where its `acos` would be NaN.
#define PEAKS(name, T)                                                                             \
  kernel void name(global T *out) {                                                                \
    int i = get_global_id(0), turns = i % 4;                                                       \
    T pi = (T)0x1.921fb54442d18p+1, beside = i * (T)0x1p-40, one = turns & 1 ? -1 : 1;             \
    out += 3 * i;                                                                                  \
    out[0] = EXACT(cos(turns * pi), one);                                                          \
    out[1] = EXACT(sin((turns + (T)0.5) * pi), one);                                               \
    out[2] = EXACT(fabs(cos(turns * pi + beside)) <= 1 && fabs(sin(pi / 2 - beside)) <= 1, 1);     \
  }

// LAUNCH: float_peaks global=4 float[12]
PEAKS(float_peaks, float)
// LAUNCH: double_peaks global=5000 double[15000]
PEAKS(double_peaks, double)

// OpenCL does ask for these.
#define TURNS(name, T)                                                                             \
  kernel void name(global T *out) {                                                                \
    int i = get_global_id(0);                                                                      \
    T one = i & 1 ? -1 : 1, far = one * INFINITY, x = i & 2 ? -INFINITY : INFINITY;                \
    out += 6 * i;                                                                                  \
    out[0] = EXACT(atan2pi(far, x), one * (i & 2 ? 0.75f : 0.25f));                                \
    out[1] = EXACT(atan2pi(one, x), one * (i & 2 ? 1 : 0));                                        \
    out[2] = EXACT(atan2pi(far, one), one / 2);                                                    \
    out[3] = EXACT(atanpi(far), one / 2);                                                          \
    out[4] = EXACT(asinpi(one), one / 2);                                                          \
    out[5] = EXACT(acospi(one), (1 - one) / 2);                                                    \
  }

// LAUNCH: float_turns global=4 float[24]
TURNS(float_turns, float)
// LAUNCH: double_turns global=4 double[24]
TURNS(double_turns, double)
