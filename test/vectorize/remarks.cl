// RUN: clang --target=spir64 -cl-std=CL2.0 -O2 -g -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu<cpu=x86-64-v4;width=16>' -disable-output %t.bc \
// RUN:   -pass-remarks=ncpu -pass-remarks-missed=ncpu 2>&1 | FileCheck %s
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes=ncpu -disable-output %t.bc 2>&1 | count 0

kernel void indirect(global float *out, global const float *in, global const int *indices) {
  // CHECK: remarks.cl:[[#@LINE+2]]:{{.*}} kernel 'indirect' is vectorised: width 16, tile {{[0-9]+}} x 1
  // CHECK: remarks.cl:[[#@LINE+1]]:{{.*}} kernel 'indirect' loads with a gather
  out[get_global_id(0)] = in[indices[get_global_id(0)]];
}

kernel void waits(global atomic_int *flags) {
  // CHECK: remarks.cl:[[#@LINE+1]]:{{.*}} kernel 'waits' stays scalar: it may wait in a loop for an atomic
  while (!atomic_load(flags + get_global_id(0))) {
  }
}

// The loop ends by its count, whatever the atomic gives.
kernel void appends(global int *list, global int *length, int rounds) {
  // CHECK: kernel 'appends' is vectorised
  for (int round = 0; round < rounds; round++)
    if (atomic_inc(length) < 100)
      list[round] = 1;
}
