// LLVM's code generator fails on `llvm.canonicalize`: in release 19 always, and later for some vectors.
// The reference would meet the same fault, so it gets the values as they are.
// RUN: %run-kernels %s
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#ifdef __SPIR__
#define CANONICAL __builtin_elementwise_canonicalize
#else
#define CANONICAL
#endif

// LAUNCH: canonical global=70 half[70*8] half[70*8] float[70] float[70] double[70] double[70]
kernel void canonical(global half8 *halves, global half8 *new_halves, global float *floats, global float *new_floats,
                      global double *doubles, global double *new_doubles) {
  size_t id = get_global_id(0);
  new_halves[id] = CANONICAL(halves[id]);
  new_floats[id] = CANONICAL(floats[id]);
  new_doubles[id] = CANONICAL(doubles[id]);
}
