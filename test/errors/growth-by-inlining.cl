// Inlining all that reaches the barrier would make 4^16 copies of it.
// RUN: %refuses %s | FileCheck %s
// RUN: %refuses %s -passes='ncpu<O0>' | FileCheck %s

// CHECK: in kernel 'explodes': over a limit: {{.*}}inlin

#define LEVEL(outer, inner)                                                                        \
  static void level##outer(global int *data) {                                                     \
    level##inner(data), level##inner(data + 1), level##inner(data + 2), level##inner(data + 3);    \
  }

static void level0(global int *data) {
  data[get_global_id(0)]++;
  barrier(CLK_GLOBAL_MEM_FENCE);
}

LEVEL(1, 0) LEVEL(2, 1) LEVEL(3, 2) LEVEL(4, 3) LEVEL(5, 4) LEVEL(6, 5) LEVEL(7, 6) LEVEL(8, 7)
LEVEL(9, 8) LEVEL(10, 9) LEVEL(11, 10) LEVEL(12, 11) LEVEL(13, 12) LEVEL(14, 13) LEVEL(15, 14)
LEVEL(16, 15)

kernel void explodes(global int *data) { level16(data); }
