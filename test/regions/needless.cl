// A barrier that orders nothing between work-items cuts no region.
// RUN: clang --target=spir64 -O2 -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -passes='ncpu-print<lanes=x>' -disable-output %t.bc 2>&1 | grep '^region' | FileCheck %s --implicit-check-not=region
// RUN: %run-kernels %s

#define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define ONE_ROW __attribute__((reqd_work_group_size(32, 1, 1)))

// CHECK: region twice.item.region0
// CHECK: region twice.item.region1
// LAUNCH: twice global=64 local=32 uint[64]
kernel void twice(global uint *data) {
  local uint tile[32];
  BARRIER;
  tile[get_local_id(0)] = data[get_global_id(0)];
  BARRIER;
  BARRIER;
  data[get_global_id(0)] = tile[31 - get_local_id(0)];
  BARRIER;
}

// CHECK: region own_element.item
// LAUNCH: own_element global=64 local=32 uint[64]
ONE_ROW kernel void own_element(global uint *data) {
  local uint tile[32];
  tile[get_local_id(0)] = data[get_global_id(0)];
  BARRIER;
  data[get_global_id(0)] = tile[get_local_id(0)] + 1;
}

// In a group of several rows, the same id in x is several work-items.
// CHECK: region own_column.item.region0
// CHECK: region own_column.item.region1
// LAUNCH: own_column global=32x4 local=32x4 uint[128]
kernel void own_column(global uint *data) {
  local uint tile[32];
  if (get_local_id(1) == 3)
    tile[get_local_id(0)] = 7 * get_local_id(0);
  BARRIER;
  data[get_global_id(1) * 32 + get_global_id(0)] = tile[get_local_id(0)];
}

// Either barrier orders a store before a load, but the second also orders the load before the next store.
// CHECK: region in_a_loop.item.region0
// CHECK: region in_a_loop.item.region1
// CHECK: region in_a_loop.item.region2
// LAUNCH: in_a_loop global=64 local=32 uint[64] int=5
ONE_ROW kernel void in_a_loop(global uint *data, int count) {
  local uint tile[32];
  uint value = data[get_global_id(0)];
  for (int round = 0; round < count; round++) {
    tile[get_local_id(0)] = value;
    BARRIER;
    value += tile[(get_local_id(0) + 1) % 32];
    BARRIER;
  }
  data[get_global_id(0)] = value;
}
