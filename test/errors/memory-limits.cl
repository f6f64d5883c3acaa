// Each is one byte or one work-item past a limit of abi/src/lib.rs, or so large that sizes overflow.

// RUN: %refuses %s -DLOCAL='(64<<20)+1' | FileCheck %s -DCAUSE=local
// RUN: %refuses %s -DLOCAL='1L<<59' | FileCheck %s -DCAUSE=local
// RUN: %refuses %s -DPRIVATE='(16<<20)+1' | FileCheck %s -DCAUSE=private
// RUN: %refuses %s -DPRIVATE='1L<<59' | FileCheck %s -DCAUSE=private
// RUN: %refuses %s -DPRIVATE='(16<<20)+1' -DNO_BARRIER | FileCheck %s -DCAUSE=private
// RUN: %refuses %s -DIN_HELPER='(16<<20)+1' | FileCheck %s -DCAUSE=private
// RUN: %refuses %s -DGROUP=8193,1,1 | FileCheck %s -DCAUSE=group
// RUN: %refuses %s -DGROUP=4194304,4194304,1048576 | FileCheck %s -DCAUSE=group

// CHECK: in kernel 'large': over a limit: {{.*}}[[CAUSE]]

#ifndef LOCAL
#define LOCAL 16
#endif
#ifndef PRIVATE
#define PRIVATE 16
#endif
#ifndef IN_HELPER
#define IN_HELPER 16
#endif

__attribute__((noinline, cold)) char helper(global size_t *data) {
  char own[IN_HELPER];
  own[data[5]] = 4;
  own[data[6]] = 5;
  return own[data[7]];
}

#ifdef GROUP
__attribute__((reqd_work_group_size(GROUP)))
#endif
kernel void large(global size_t *data) {
  local char shared[LOCAL];
  char own[PRIVATE];
  shared[data[0]] = 1;
  own[data[1]] = 2;
  own[data[2]] = 3;
#ifndef NO_BARRIER
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  data[get_global_id(0)] = shared[data[3]] + own[data[4]] + helper(data);
}
