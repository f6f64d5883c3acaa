// Races and divergent barriers are reported once each, and the run goes on.
// RUN: not %ncpu check -- %host %s 2>&1 > %t | FileCheck %s
// RUN: not %ncpu check --all-races -- %host %s 2>&1 > %t | FileCheck %s --check-prefix=ALL
// RUN: not %ncpu check -- %host %s -fncpu-check=all-races 2>&1 > %t | FileCheck %s --check-prefix=ALL

// LAUNCH: shifts global=64 local=16 int[65]=iota
// CHECK: :[[@LINE+6]]: in kernel 'shifts': data race: work-item (1, 0, 0) writes byte 4 of argument 0 'p' that work-item (0, 0, 0) read at <source>:[[@LINE+5]], and nothing orders the two
// CHECK-NEXT: | p[i] = next;
// CHECK-NEXT: | int next = p[i + 1];
kernel void shifts(global int *p) {
  size_t i = get_global_id(0);
  int next = p[i + 1];
  p[i] = next;
}

// LAUNCH: diverges global=16 local=8 int[16]
// CHECK: :[[@LINE+4]]: in kernel 'diverges': divergent barrier: work-item (5, 0, 0) does not reach a barrier that others of its group wait at
// CHECK-NEXT: | barrier(CLK_GLOBAL_MEM_FENCE);
kernel void diverges(global int *p) {
  if (get_local_id(0) < 5)
    barrier(CLK_GLOBAL_MEM_FENCE);
  p[get_global_id(0)] = 1;
}

// LAUNCH: agrees global=4 int[1]
// ALL: in kernel 'agrees': data race
kernel void agrees(global int *p) { *p = 1; }

// CHECK: ncpu: checked 3 kernels: 2 faults
