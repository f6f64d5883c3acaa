// A poll that may repeat yields now and then. Counters and counted loops do not.
// RUN: clang -cl-std=CL3.0 --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes=ncpu -S %t.bc -o %t.ll
// RUN: llvm-extract --rfunc='waits.*\.range' --recursive -S %t.ll -o - | FileCheck %s
// RUN: llvm-extract --rfunc='draws.*\.range' --recursive -S %t.ll -o - | not grep sched_yield

// CHECK: define {{.*}} @waits.range(
// CHECK: call i32 @sched_yield()
kernel void waits(global atomic_int *flag) {
  while (!atomic_load(flag)) {
  }
}

// CHECK: define {{.*}} @waits_with_its_group.range(
// CHECK: call i32 @sched_yield()
kernel void waits_with_its_group(global atomic_int *flag) {
  local int seen;
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
      seen = atomic_load(flag);
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (!seen);
}

kernel void draws_tickets(global atomic_int *next, global int *out, int count) {
  for (int ticket; (ticket = atomic_fetch_add(next, 1)) < count;)
    out[ticket] = ticket;
}
