// For each function of one argument, a kernel that finds the worst error in ULP over a stretch of all floats. The
// exact value is taken to be that of the function for doubles, which measure.c checks.

static double error_of(float found, double exact) {
  float nearest = exact;
  if (isnan(found) || isnan(nearest) || isinf(exact) || exact == 0)
    return as_uint(found) == as_uint(nearest) || (isnan(found) && isnan(nearest)) ? 0 : INFINITY;
  // Overflow counts as the step past the largest number.
  double value = clamp((double)found, -0x1p128, 0x1p128), wanted = clamp(exact, -0x1p128, 0x1p128);
  double power = clamp(as_double(as_ulong(exact) & 0x7fful << 52), 0x1p-126, 0x1p127);
  return fabs(value - wanted) / power * 0x1p23;
}

#define UNARY(name)                                                                                \
  kernel void name##_float(global float *worst, uint step) {                                       \
    double most = 0;                                                                               \
    for (ulong first = 0; first < 1ul << 32; first += step * get_global_size(0)) {                 \
      float x = as_float((uint)(first + step * get_global_id(0)));                                 \
      most = fmax(most, error_of(name(x), name((double)x)));                                       \
    }                                                                                              \
    worst[get_global_id(0)] = most;                                                                \
  }
#define BINARY(name)
#define WITH_INTEGER(name)
#define WITH_COSINE(name)
#define WITH_SIGN(name)
#define FUNCTION(name, SHAPE, ...) SHAPE(name)
#define APPROXIMATION(...)
#include "functions.def"
