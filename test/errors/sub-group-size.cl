// RUN: %refuses %s -DSIZE=2 | FileCheck %s -DSIZE=2
// RUN: %refuses %s -DSIZE=24 | FileCheck %s -DSIZE=24
// RUN: %refuses %s -DSIZE=128 | FileCheck %s -DSIZE=128

// CHECK: in kernel 'odd': {{.*}}sub-group{{.*}} [[SIZE]]
__attribute__((intel_reqd_sub_group_size(SIZE))) kernel void odd(global uint *out) {
  out[get_global_id(0)] = get_sub_group_local_id();
}
