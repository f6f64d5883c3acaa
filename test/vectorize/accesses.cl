// Each pattern of addresses gets the access that suits it.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -S %t.bc \
// RUN:   -passes='ncpu-retarget,ncpu-builtins,ncpu-canonicalize,ncpu-vectorize<cpu=x86-64-v4;width=16>' | FileCheck %s

// An `int` index is tested for wrapping once, for the tile.
// CHECK-LABEL: define internal void @contiguous.item.tile
// CHECK-NOT:   masked
// CHECK:       load <16 x float>
// CHECK:       store <16 x float> {{.*}} !nontemporal
// CHECK-LABEL: define internal i1 @contiguous.item.fits
// CHECK-LABEL: define internal void @contiguous.item.partial16x1(
// CHECK:       @llvm.masked.load.v16f32
kernel void contiguous(global float *out, global const float *in) {
  int i = get_global_id(0);
  out[i] = in[i + 1];
}

// CHECK-LABEL: define internal void @reversed.item.tile
// CHECK-NOT:   gather
// CHECK:       shufflevector {{.*}} <i32 15, i32 14,
kernel void reversed(global float *out, global const float *last) { out[get_global_id(0)] = *(last - get_global_id(0)); }

typedef struct {
  float x, y, z;
} Point;

// CHECK-LABEL: define internal void @fields.item.tile
// CHECK:       load <48 x float>
kernel void fields(global float *out, global const Point *points) {
  global const Point *point = points + get_global_id(0);
  out[get_global_id(0)] = point->x * point->y - point->z;
}

// CHECK-LABEL: define internal void @walks_row.item.tile
// CHECK:       load <8 x float>
kernel void walks_row(global float *out, global const float *matrix, ulong columns) {
  float sum = 0;
  for (size_t column = 0; column < columns; column++)
    sum += matrix[get_global_id(0) * columns + column];
  out[get_global_id(0)] = sum;
}

// CHECK-LABEL: define internal void @transposes.item.tile
// CHECK-NOT:   scatter
// CHECK:       ret void
kernel void transposes(global float *out, global const float *in, ulong n) {
  out[get_global_id(0) * n + get_global_id(1)] = in[get_global_id(1) * n + get_global_id(0)];
}

// CHECK-LABEL: define internal void @indirect.item.tile
// CHECK:       @llvm.masked.gather.v16f32
kernel void indirect(global float *out, global const float *in, global const int *indices) {
  out[get_global_id(0)] = in[indices[get_global_id(0)]];
}

// CHECK-LABEL: define internal void @partner.item.tile
// CHECK:       load <16 x float>
// CHECK:       shufflevector {{.*}} <i32 3, i32 2, i32 1, i32 0, i32 7,
kernel void partner(global float *out, global const float *in) { out[get_global_id(0)] = in[get_global_id(0) ^ 3]; }

// CHECK-LABEL: define internal void @mirrored.item.tile
// CHECK-NOT:   gather
// CHECK-LABEL: define internal i1 @mirrored.item.fits
kernel void mirrored(global float *out, global const float *in, int last) {
  int i = get_global_id(0), left = abs(i - 2);
  out[i] = in[left > last ? 2 * last - left : left];
}

// A walk along a private array is contiguous across work-items.
// CHECK-LABEL: define internal void @walks_own_array.item.tile
// CHECK-NOT:   gather
// CHECK-NOT:   load <8 x float>
// CHECK-LABEL: define internal void @walks_own_array.item.partial
kernel void walks_own_array(global float *out, ulong count) {
  float own[100], sum = 0;
  for (size_t i = 0; i < count; i++)
    own[i] = out[get_global_id(0)] * i;
  for (size_t i = 0; i < count; i++)
    sum += own[i];
  out[get_global_id(0)] = sum;
}

// CHECK-LABEL: define internal i64 @first_few.item.busy0(
kernel void first_few(global float *out, uint count) {
  if (get_local_id(0) < count)
    out[get_global_id(0)] = 1;
}
