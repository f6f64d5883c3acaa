// With `breadth-first`, a loop that reads memory is cut, so that each iteration runs for a whole strip or group.
// RUN: clang --target=spir64 -O2 -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -passes='ncpu-print<breadth-first>' -disable-output %t.bc 2>&1 | FileCheck %s
// RUN: %run-kernels %s --also breadth,breadth-y

// CHECK-LABEL: region columns.item.region1
// CHECK: contiguous{{.*}} load i32, ptr addrspace(1)
// LAUNCH: columns global=1500 uint[1500] uint[1500*7] int=1490 int=7
// LAUNCH: columns global=1500 offset=3 local=10 uint[1500] uint[1500*7] int=1500 int=0
kernel void columns(global uint *out, global const uint *in, int width, int height) {
  int x = get_global_id(0);
  if (x >= width)
    return;
  uint sum = 0;
  for (int y = 0; y < height; y++)
    sum = sum * 3 + in[y * width + x];
  out[x] = sum;
}

// Work-items come to the second loop after different numbers of iterations, so only one loop may be cut.
// CHECK: region ragged.item.region1
// CHECK-NOT: region ragged.item.region2
// LAUNCH: ragged global=40x6 local=20x3 uint[240] uint[64]
kernel void ragged(global uint *out, global const uint *in) {
  uint i = get_global_id(1) * 40 + get_global_id(0), sum = get_local_id(0);
  for (uint j = 0; j < i % 7; j++)
    sum = sum * 3 + in[j];
  for (uint j = 0; j < i % 11; j++)
    sum = sum * 5 + in[j + i % 3];
  out[i] = sum;
}
