// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -S %t.bc \
// RUN:   -passes='ncpu-retarget,ncpu-builtins,ncpu-canonicalize,ncpu-entries<cpu=x86-64-v3>' \
// RUN:   | FileCheck %s --implicit-check-not=define

// CHECK-DAG: c"sse3,{{.*}}avx2,fma,
// Version 3, with no flag: it cannot observe its group. A pointer, and a value of 2 bytes.
// CHECK-DAG: @whole_rows.descriptor = {{.*}} { i32 4, i32 0, ptr {{[^,]+}}, ptr @whole_rows.range,
// CHECK-DAG: [{ i32, i32 } { i32 1, i32 8 }, { i32, i32 } { i32 0, i32 2 }]
kernel void whole_rows(global int *data, short value) { data[get_global_id(0)] = value; }

// 256 bytes of local memory, 4 for each work-item's `own`, and the required size.
// CHECK-DAG: @in_groups.descriptor = {{.*}} { i32 4, i32 1, {{.*}} i64 256, i64 4, i64 256, [3 x i64] [i64 64, i64 1, i64 1]
__attribute__((reqd_work_group_size(64, 1, 1))) kernel void in_groups(global int *data) {
  local int tile[64];
  int own = tile[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = own + tile[63 - get_local_id(0)];
}

// CHECK-DAG: @ncpu.kernels = {{.*}} ptr @whole_rows.SYCLNCPU {{.*}} ptr @in_groups.SYCLNCPU {{.*}} section "ncpu_kernels"
// CHECK: define internal void @whole_rows.range(
// CHECK: define void @whole_rows.SYCLNCPU({{.*}} prefix {{.*}} @whole_rows.descriptor
// CHECK:   call void @whole_rows.range(
// CHECK: define internal void @in_groups.range(
// CHECK: define void @in_groups.SYCLNCPU(
