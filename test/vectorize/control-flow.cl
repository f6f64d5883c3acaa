// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -S %t.bc \
// RUN:   -passes='ncpu-retarget,ncpu-builtins,ncpu-canonicalize,ncpu-vectorize<cpu=x86-64-v4>' | FileCheck %s

// A uniform loop stays a loop, and the rows of the tile share their loads.
// CHECK-LABEL: define internal void @product.item.tile{{[0-9]+}}x{{4|8}}(
// CHECK-NOT:   masked
// CHECK:       load float
// CHECK:       load <16 x float>
// CHECK-NOT:   masked
// CHECK-LABEL: define internal void @product.item.partial
kernel void product(global float *c, global const float *a, global const float *b, ulong n) {
  size_t x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (size_t k = 0; k < n; k++)
    sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

// A guard on the id is decided for the whole tile, which then needs no mask.
// CHECK-LABEL: define internal void @guarded.item.tile
// CHECK-NOT:   masked
// CHECK-LABEL: define internal i1 @guarded.item.fits
kernel void guarded(global int *data, ulong n) {
  if (get_global_id(0) < n)
    data[get_global_id(0)]++;
}

// A branch on data has one copy for when all lanes agree, and one under a mask.
// CHECK-LABEL: define internal void @divergent.item.tile
// CHECK-DAG:   store <16 x i32>
// CHECK-DAG:   @llvm.masked.store.v16i32
// CHECK-LABEL: define internal void @divergent.item.partial
kernel void divergent(global int *data) {
  if (data[get_global_id(0)] < 0)
    data[get_global_id(0)] = 1;
}

// CHECK-LABEL: define internal void @counts.item.tile
// CHECK:       atomicrmw add
// CHECK-NOT:   atomicrmw
// CHECK:       ret void
kernel void counts(global int *total, global const int *data, global int *tickets) {
  tickets[get_global_id(0)] = atomic_add(total, data[get_global_id(0)]);
}
