// Without fast math, a sine does not depend on whether its cosine is wanted too. The two inputs are one buffer.
// RUN: %run-kernels %s

// LAUNCH: same_sine global=500 double[500] @0 double[500]=7 tolerance=1e-12
kernel void same_sine(global const double *one, global const double *other, global double *out) {
  size_t i = get_global_id(0);
  out[i] = cos(one[i]) + (sin(one[i]) != sin(other[i]));
}
