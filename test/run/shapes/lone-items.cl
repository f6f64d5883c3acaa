// A kernel that is known to have groups of one work-item runs with its lanes across the groups.
// RUN: %run-kernels %s --only tuned
// RUN: clang --target=spir64 -cl-std=CL2.0 -O2 -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -passes='ncpu-print<local-size=1>' -disable-output %t.bc 2>&1 | FileCheck %s

// CHECK-LABEL: region tiled.item{{$}}
// CHECK-NEXT: form tile
// CHECK-NOT: addrspace(3)
// CHECK: contiguous{{.*}} store i32
// LAUNCH: tiled global=75x3 local=1x1 offset=4x2 uint[225] uint[3*7] uint[7*75] int=7
kernel void tiled(global uint *out, global const uint *left, global const uint *right, int depth) {
  local uint tiles[2][1];
  size_t x = get_group_id(0), y = get_group_id(1), own = get_local_linear_id();
  uint sum = get_global_id(0);
  for (int k = 0; k < depth; k++) {
    tiles[0][own] = left[y * depth + k], tiles[1][own] = right[k * get_num_groups(0) + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += tiles[0][0] * tiles[1][0];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[y * get_num_groups(0) + x] = sum;
}

// Each group has an array of its own, with indices that differ between them.
// CHECK-LABEL: region counts.item
// LAUNCH: counts global=70 local=1 uint[70] uint[70*9] int=9 local[8]
// LAUNCH: counts global=70 local=7 uint[70] uint[70*9] int=9 local[56]
kernel void counts(global uint *out, global const uint *in, int length, local uint *spare) {
  local uint bins[7][13];
  size_t own = get_local_id(0);
  for (int k = 0; k < 13; k++)
    bins[own][k] = k;
  spare[own] = 0;
  for (int k = 0; k < length; k++)
    spare[own] += bins[own][in[get_global_id(0) * length + k] % 13]++;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = spare[0] * 100 + bins[0][get_group_id(0) % 13];
}

// Memory may still change its type where a barrier was.
// LAUNCH: retyped global=7500 local=1 uint[7500] int[1]=0
kernel void retyped(global uint *data, global const int *zero) {
  local float cells[8];
  size_t own = get_group_id(0);
  uint at = data[own] % 8, same = at + *zero;
  cells[at] = 1.5f;
  barrier(CLK_LOCAL_MEM_FENCE);
  ((local uint *)cells)[same] = 0x41000000;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[own] = cells[at];
}
