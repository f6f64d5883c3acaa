// `#pragma unroll` is obeyed until the kernel would grow too large, and then in the smallest nests.
// RUN: clang --target=spir64 -O2 -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -S %t.bc -passes='ncpu-retarget,ncpu-builtins,ncpu-canonicalize' \
// RUN:   | FileCheck %s

// This is more than LLVM would unroll unasked.
// CHECK-LABEL: define {{.*}} @modest(
// CHECK-NOT:   phi
// CHECK-COUNT-64: store float
// CHECK-NOT:   phi
// CHECK:       ret void
kernel void modest(global float *out, global const float *in) {
#pragma unroll
  for (int i = 0; i < 64; i++)
    out[i] = in[i] * in[i + 1];
}

// CHECK-LABEL: define {{.*}} @vast(
// CHECK:       phi
// CHECK-COUNT-64: store float
// CHECK-NOT:   store float
// CHECK:       }
kernel void vast(global float *out, global const float *in) {
#pragma unroll
  for (int row = 0; row < 16; row++)
#pragma unroll
    for (int i = 0; i < 64; i++)
      out[row * 64 + i] = in[i] * in[row];
}
