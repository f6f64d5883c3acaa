// Kernels that compute their position from their group's, as CUDA's do.
// RUN: %run-kernels %s --only default,optimised,scalar,lean4,tuned
//
// Those that do no more than that no longer read anything of their group.
// RUN: clang --target=spir64 -O2 -cl-std=CL3.0 -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -passes=ncpu-retarget,ncpu-builtins,ncpu-canonicalize,ncpu-regions -S %t.bc | FileCheck %s --check-prefix=ONCE
// ONCE: define {{.*}}@grid_stride.item.once
// RUN: %ncpu-opt -passes=ncpu-retarget,ncpu-builtins,ncpu-canonicalize -S %t.bc \
// RUN:   | FileCheck %s --implicit-check-not='call i64 @ncpu.{{group|local}}_'
//
// With facts, more do.
// RUN: %ncpu-opt -passes='ncpu-retarget,ncpu-builtins,ncpu-canonicalize<small-ids;local-size=32>' -S %t.bc \
// RUN:   | llvm-extract -S --func=widened --func=assumed | not grep 'call i64 @ncpu.\(group\|local\)_'

#define BLOCK(axis) (uint)get_group_id(axis)
#define SIZE(axis) (uint)get_local_size(axis)
#define THREAD(axis) (uint)get_local_id(axis)
#define BLOCKS(axis) (uint)get_num_groups(axis)

// LAUNCH: alone global=150 local=25 offset=7 uint[150]
kernel void alone(global uint *data) {
  int i = THREAD(0) + SIZE(0) * BLOCK(0);
  data[i] += i;
}

// LAUNCH: spread global=40x6 local=8x3 offset=3x1 uint[245] int=5
kernel void spread(global uint *data, int first) {
  data[first + BLOCK(1) * SIZE(1) * BLOCKS(0) * SIZE(0) + BLOCK(0) * SIZE(0) + THREAD(1) * SIZE(0) * BLOCKS(0) + THREAD(0)] +=
      get_global_id(0);
}

// LAUNCH: in_pointer global=150 local=25 uint[150]
kernel void in_pointer(global uint *data) {
  (data + get_group_id(0) * get_local_size(0))[get_local_id(0)] += get_global_id(0);
}

// LAUNCH: required global=96 local=32 uint[192]
__attribute__((reqd_work_group_size(32, 1, 1))) kernel void required(global uint *data) {
  data[BLOCK(0) * 64 + THREAD(0) * 2 + 1] += get_global_id(0);
}

// LAUNCH: grid_stride global=100 local=20 offset=7 uint[100] int=100
// LAUNCH: grid_stride global=100 local=20 uint[101] int=101
// LAUNCH: grid_stride global=30 local=10 offset=50 uint[500] int=500
kernel void grid_stride(global uint *data, int count) {
  for (int i = BLOCK(0) * SIZE(0) + THREAD(0); i < count; i += BLOCKS(0) * SIZE(0))
    data[i] += i;
}

// Each of these values looks much like a position, and depends on the size of a group.
// CHECK-LABEL: define {{.*}}@other_scale(
// CHECK-COUNT-3: call i64 @ncpu.{{group|local}}_
// LAUNCH: other_scale global=60 local=20 uint[60]
kernel void other_scale(global uint *out) { out[get_global_id(0)] = BLOCK(0) * SIZE(0) * 2 + THREAD(0); }

// CHECK-LABEL: define {{.*}}@other_axis(
// CHECK-COUNT-3: call i64 @ncpu.{{group|local}}_
// LAUNCH: other_axis global=12x6 local=4x3 uint[72]
kernel void other_axis(global uint *out) { out[get_global_linear_id()] = BLOCK(0) * SIZE(1) + THREAD(0); }

// CHECK-LABEL: define {{.*}}@start_too(
// CHECK-COUNT-3: call i64 @ncpu.{{group|local}}_
// LAUNCH: start_too global=60 local=20 uint[65] uint=5
kernel void start_too(global uint *out, uint first) {
  uint start = first + BLOCK(0) * SIZE(0);
  out[start + THREAD(0)] = start;
}

// CHECK-LABEL: define {{.*}}@wraps_first(
// CHECK-COUNT-3: call i64 @ncpu.{{group|local}}_
// LAUNCH: wraps_first global=400 local=100 uint[400]
kernel void wraps_first(global uint *out) { out[get_global_id(0)] = (uchar)(BLOCK(0) * SIZE(0)) + THREAD(0); }

// CHECK-LABEL: define {{.*}}@widened(
// CHECK-COUNT-3: call i64 @ncpu.{{group|local}}_
// LAUNCH: widened global=960 local=32 uint[960]
kernel void widened(global uint *out) { out[(ulong)BLOCK(0) * SIZE(0) + THREAD(0)] += get_global_id(0); }

// CHECK-LABEL: define {{.*}}@assumed(
// CHECK-COUNT-2: call i64 @ncpu.{{group|local}}_
// LAUNCH: assumed global=960 local=32 uint[960]
// LAUNCH: assumed global=480 local=16 uint[960]
kernel void assumed(global uint *out) { out[BLOCK(0) * 32 + THREAD(0)] += get_global_id(0); }
