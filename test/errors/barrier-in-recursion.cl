// RUN: %refuses %s | FileCheck %s
// RUN: %refuses %s -passes='ncpu<O0>' | FileCheck %s

// CHECK: barrier-in-recursion.cl:{{.*}} in kernel 'descend': {{.*}}recurs
static void second(global int *data, int depth);

static void first(global int *data, int depth) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (depth > 0)
    second(data, depth - 1);
  data[get_global_id(0)] *= depth;
}

static void second(global int *data, int depth) {
  first(data, depth / 2);
  data[get_global_id(0)]++;
}

kernel void descend(global int *data, int depth) { first(data, depth); }
