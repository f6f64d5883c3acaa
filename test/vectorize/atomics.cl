// Atomics that wait for nothing leave a kernel vectorised, and free of its groups.
// RUN: clang --target=spir64 -cl-std=CL2.0 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu<cpu=x86-64-v3;width=8>' -S %t.bc -o %t.ll \
// RUN:   -pass-remarks=ncpu -pass-remarks-missed=ncpu 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=FLAGS < %t.ll

// CHECK: kernel 'histogram' is vectorised
// FLAGS: @histogram.descriptor = {{.*}} { i32 4, i32 0,
kernel void histogram(global const uchar *in, global int *bins, int count) {
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
    atomic_inc(&bins[in[i]]);
}

// CHECK: kernel 'compacts' is vectorised
// FLAGS: @compacts.descriptor = {{.*}} { i32 4, i32 0,
kernel void compacts(global const int *in, global int *kept, global int *length, int count) {
  for (int k = 0; k < count; k++) {
    int value = in[get_global_id(0) * count + k];
    if (value < 0)
      break;
    if (value % 3)
      kept[atomic_inc(length)] = value;
  }
}

// Each cell is tried once.
// CHECK: kernel 'visits' is vectorised
// FLAGS: @visits.descriptor = {{.*}} { i32 4, i32 0,
kernel void visits(global const int *neighbours, global int *visited, global int *found, int count) {
  for (int k = 0; k < count; k++) {
    int vertex = neighbours[get_global_id(0) * count + k];
    if (atomic_cmpxchg(&visited[vertex], 0, 1) == 0)
      found[vertex] = get_global_id(0);
  }
}

// CHECK: kernel 'tries' stays scalar: it may wait
// FLAGS: @tries.descriptor = {{.*}} { i32 4, i32 5,
kernel void tries(global int *permits, int count) {
  for (int k = 0; k < count && atomic_dec(permits) <= 0; k++)
    atomic_inc(permits);
}
