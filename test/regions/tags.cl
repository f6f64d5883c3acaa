// Work-items get tags only where they may come to different barriers, or return before one.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -passes=ncpu-retarget,ncpu-builtins,ncpu-canonicalize,ncpu-regions -S %t.bc | FileCheck %s

// CHECK-LABEL: define internal void @uniform_condition.item.region1(
// CHECK-NOT:   icmp {{.*}}Turn(Group)
kernel void uniform_condition(global int *data, int n) {
  int next = data[get_global_id(0) + 1];
  if (n > 0)
    barrier(CLK_GLOBAL_MEM_FENCE);
  data[get_global_id(0)] = next;
}

// CHECK-LABEL: define internal void @returns_early.item.region1(
// CHECK:       icmp {{.*}}Turn(Group)
kernel void returns_early(global int *data, int n) {
  if (get_global_id(0) >= n)
    return;
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[get_global_id(0)]++;
}

// CHECK-LABEL: define internal void @asserts.item.region1(
// CHECK-NOT:   icmp {{.*}}Turn(Group)
kernel void asserts(global int *data) {
  if (data[get_global_id(0) + 1] < 0)
    __builtin_trap();
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[get_global_id(0)]++;
}
