// OpenCL C that was compiled for the host has no address spaces, yet each group gets its own local memory.
// RUN: %run-kernels %s --only default,scalar,debug-O0 --device-flag=--target=x86_64-linux-gnu
// RUN: clang --target=x86_64-linux-gnu -O2 -c -emit-llvm %s -o - | %ncpu-opt -passes=ncpu -S | FileCheck %s

// Whether two threads meet in a shared array is chance, so the array's absence is checked too.
// CHECK-NOT: @reverses.tile

// LAUNCH: reverses global=65536 local=256 int[65536] local[1024]
kernel void reverses(global int *out, local int *given) {
  local int tile[256];
  int own = get_local_id(0);
  tile[own] = get_group_id(0);
  given[own] = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[255 - own] * 7 + given[255 - own];
}
