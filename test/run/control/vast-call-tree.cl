// Inlining everything would make 4^12 copies. No barrier demands it, so the calls must stay.
// RUN: %run-kernels %s --only debug,debug-O0

#define LEVEL(outer, inner)                                                                        \
  static uint level##outer(uint x) {                                                               \
    if (x & 1)                                                                                     \
      return x & 2 ? level##inner(x >> 2) + 1 : level##inner(x / 5) * 3;                           \
    return x & 2 ? level##inner(x / 3) ^ 9 : level##inner(~x) - 7;                                 \
  }

static uint level0(uint x) { return x + get_global_id(0); }

LEVEL(1, 0) LEVEL(2, 1) LEVEL(3, 2) LEVEL(4, 3) LEVEL(5, 4) LEVEL(6, 5) LEVEL(7, 6) LEVEL(8, 7)
LEVEL(9, 8) LEVEL(10, 9) LEVEL(11, 10) LEVEL(12, 11)

// LAUNCH: descend global=37 uint[37]
kernel void descend(global uint *data) { data[get_global_id(0)] = level12(data[get_global_id(0)]); }
