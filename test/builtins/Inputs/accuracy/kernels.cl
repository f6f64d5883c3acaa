// For each function and type, one kernel on scalars and one on vectors of two.
// All numbers travel as doubles, which hold each type's values exactly.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define UNARY(name, T, I) name(x)
#define BINARY(name, T, I) name(x, y)
#define WITH_INTEGER(name, T, I) name(x, convert_##I(ys[i]))
#define WITH_COSINE(name, T, I) ({ T cosine, sine = name(x, &cosine); y == 0 ? sine : cosine; })
#define WITH_SIGN(name, T, I) ({ I sign; T size = name(x, &sign); y == 0 ? size : convert_##T(sign); })

#define KERNEL(name, SHAPE, T, I, D)                                                               \
  kernel void name##_##T(global D *results, global const D *xs, global const D *ys) {              \
    size_t i = get_global_id(0);                                                                   \
    T x = convert_##T(xs[i]), y = convert_##T(ys[i]);                                              \
    results[i] = convert_##D(SHAPE(name, T, I));                                                   \
  }
#define KERNELS(name, SHAPE, T) KERNEL(name, SHAPE, T, int, double) KERNEL(name, SHAPE, T##2, int2, double2)

#define FUNCTION(name, SHAPE, ...) KERNELS(name, SHAPE, half) KERNELS(name, SHAPE, float) KERNELS(name, SHAPE, double)
#define APPROXIMATION(name, SHAPE, exact) KERNELS(name, SHAPE, float)
#define FAST(name, SHAPE, ...) KERNELS(name, SHAPE, float) KERNELS(name, SHAPE, double)
#ifdef FAST_MATH
#include "fast.def"
#else
#include "functions.def"
#endif
