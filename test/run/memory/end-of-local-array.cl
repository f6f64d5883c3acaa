// A generic pointer just past a local array is still local, also where only its address can tell.
// RUN: %run-kernels %s --twin %S/Inputs/end-of-local-array.cl --only default,O0

// LAUNCH: classifies global=64 local=32 int[64]
kernel void classifies(global int *out) {
  local int tile[32];
  int *volatile end = tile + 32;
  out[get_global_id(0)] = 1000 + 10 * (to_local(end) != 0) + (to_global(end) != 0);
}
