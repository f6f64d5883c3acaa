// RUN: clang --target=spir64 -O1 -fno-inline-functions -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -passes=ncpu-retarget,ncpu-builtins,ncpu-canonicalize -S %t.bc | FileCheck %s

__attribute__((noinline)) void wait(void) { barrier(CLK_LOCAL_MEM_FENCE); }
__attribute__((noinline, cold)) int kept_apart(int x) { return x * x; }

// What reaches a barrier is inlined against its wish, and `restrict` does not hold across one.
// CHECK-LABEL: define {{.*}} @synchronises(
// CHECK-NOT:   noalias
// CHECK:       call {{.*}} @kept_apart(
// CHECK:       call void @ncpu.group.barrier()
kernel void synchronises(global int *restrict data) {
  *data = kept_apart(*data);
  wait();
}

__attribute__((noinline)) int square(int x) { return x * x; }

// A small helper that is not cold would otherwise be called for each lane.
// CHECK-LABEL: define {{.*}} @squares(
// CHECK-NOT:   call
// CHECK:       ret
kernel void squares(global int *data) { *data = square(*data); }

// CHECK-LABEL: define {{.*}} @knows_size(
// CHECK-NEXT:  store i64 24,
__attribute__((reqd_work_group_size(24, 1, 1))) kernel void knows_size(global ulong *out) {
  *out = get_local_size(0) + get_local_id(1);
}

typedef struct {
  int values[8];
} Table;

// All work-items share the argument, so one that writes it needs a copy.
// CHECK-LABEL: define {{.*}} @writes_argument(
// CHECK:       alloca
kernel void writes_argument(Table table, global int *data) {
  table.values[data[0]] = 1;
  data[0] = table.values[data[1]];
}
