// What the planner decides for kernels that need more than lanes along x.
// RUN: clang --target=spir64 -cl-std=CL2.0 -O2 -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu-print<cpu=x86-64-v3>' -S %t.bc -o %t.after.ll 2> %t.plans
// RUN: FileCheck %s < %t.plans

// The pass changes nothing.
// RUN: opt -mtriple=x86_64-linux-gnu -S %t.bc | diff - %t.after.ll

// The version for buffers that lie apart stores only after its loop.
// CHECK-LABEL: region sums.item.apart
// CHECK: form tile
// CHECK: x uniform y uniform scalar{{.*}} load float
// CHECK-NOT: store
// CHECK: control{{.*}} br i1
// CHECK: contiguous{{.*}} store float
// CHECK-LABEL: region sums.item{{$}}
kernel void sums(global float *out, global const float *in, int count) {
  size_t i = get_global_id(0);
  for (int j = 0; j < count; j++)
    out[i] += in[j];
}

// So it does if only some iterations store.
// CHECK-LABEL: region some_sums.item.apart
// CHECK: form tile
// CHECK-NOT: store
// CHECK: control{{.*}} br i1 {{.*}}!llvm.loop
// CHECK: contiguous{{.*}} store float
// CHECK-LABEL: region some_sums.item{{$}}
kernel void some_sums(global float *out, global const float *in, int count) {
  size_t i = get_global_id(0);
#pragma nounroll
  for (int j = 0; j < count; j++)
    if (in[j] > i)
      out[i] += in[j];
}

typedef struct {
  float x, y, z, w;
} Point;

// Local memory is not global memory, so this needs no second version.
// CHECK-NOT: region fields.item.apart
// CHECK-LABEL: region fields.item{{$}}
// CHECK: scalar{{.*}} load float, ptr addrspace(3)
// CHECK-NOT: store
// CHECK: control{{.*}} br i1
kernel void fields(global float *out, local const float *in, int count) {
  for (int j = 0; j < count; j++)
    out[get_global_id(0)] += in[j];
}

// A kernel that computes much gets versions for groups that would leave lanes along x idle.
// CHECK-LABEL: region narrow.item{{$}}
// CHECK: region narrow.item.lanes=linear.tile=1x1
// CHECK-NEXT: form tile8x1
// CHECK: region narrow.item.lanes=loop stays scalar
kernel void narrow(global uint *out, int count) {
  uint state = get_local_id(0) + 8 * get_local_id(1);
  for (int i = 0; i < count; i++)
    state = (state ^ state >> 7) * 2654435761u;
  out[get_group_id(0)] = state;
}

// The kernel's own vectors fill the registers, and stay.
// CHECK-LABEL: region wide.item stays scalar
kernel void wide(global uint16 *data) {
  uint16 a = data[get_global_id(0)], b = a >> 3, c = a << 5;
  data[get_global_id(0)] = (a * b ^ c) + (b * c ^ a);
}

// CHECK-LABEL: region layout.item
// CHECK-NOT: {{scattered|lane by lane}}
// CHECK: interleaved{{.*}} store <4 x i32>
// CHECK-NOT: {{scattered|lane by lane}}
kernel void layout(global Point *out, global const Point *in, global float *sums, int count) {
  size_t i = get_global_id(0);
  float3 points[8];
  for (int j = 0; j < count; j++)
    points[j].x = sums[i] * j, points[j].y = sums[i] + j, points[j].z = j;
  float sum = 0;
  for (int j = 0; j < count; j++)
    sum += points[j].x * points[count - 1 - j].y + points[j].z;
  out[i] = in[i];
  sums[i] = sum;
}

// Neighbours in y are neighbours in memory, so the version with lanes along y has no gathers.
// CHECK-LABEL: region columns.item{{$}}
// CHECK-LABEL: region columns.item.lanes=y
// CHECK-NOT: {{scattered|transposed}}
// CHECK: contiguous{{.*}} store float
kernel void columns(global float *out, global const float *in, int pitch) {
  size_t i = get_global_id(0) * pitch + get_global_id(1);
  out[i] = in[i] + in[i + pitch];
}

// CHECK-LABEL: region rows.item
// CHECK-NOT: region rows.item.
kernel void rows(global float *out, global const float *in, int pitch) {
  size_t i = get_global_id(1) * pitch + get_global_id(0);
  out[i] = in[i] + in[i + pitch];
}

// The first loop may end at different times, but rarely does.
// CHECK-LABEL: region remainder.item
// CHECK: contiguous{{.*}} load i32
// CHECK: tested{{.*}} load i32
kernel void remainder(global uint *out, global const uint *in, int count, int step) {
  int at = get_global_id(0);
  uint sum = 0;
  for (; at + step < count; at += 2 * step)
    sum += in[at] * in[at + step];
  for (; at < count; at += step)
    sum += in[at];
  out[get_global_id(0)] = sum;
}

typedef struct {
  float data[8];
} Pack;

// CHECK-LABEL: region packs.item
// CHECK-NOT: {{scattered|lane by lane}}
// CHECK: interleaved{{.*}} load <8 x i32>
// CHECK-NOT: {{scattered|lane by lane}}
// CHECK: transposed{{.*}} store <8 x i32>
kernel void packs(global Pack *out, global const Pack *in, int count, int pitch) {
  Pack own = in[get_global_id(0)];
  for (int j = 0; j < count; j++)
    own.data[j] *= own.data[count - 1 - j];
  if (own.data[0] > 0)
    out[get_global_id(0) * pitch] = own;
}

// A sum of integers does not depend on the order of the work-items.
// CHECK: region summed.item.lanes=y
kernel void summed(global int *out, global const int *in, int count) {
  int sum = 0;
  for (int j = get_local_id(1); j < count; j += get_local_size(1))
    sum += in[get_global_id(0) * count + j];
  out[get_group_id(0)] = work_group_reduce_add(sum);
}

// CHECK-LABEL: region runs.item
// CHECK: atomic run{{.*}} atomicrmw xor ptr addrspace(1)
// CHECK: atomic run{{.*}} atomicrmw add ptr addrspace(3)
kernel void runs(global int *out, local int *counts, int first) {
  atomic_xor(out + first + get_global_id(0), 5);
  atomic_inc(counts + get_local_id(0));
}

// A hint does not keep an addition from being deferred.
// CHECK-LABEL: region hinted.item
// CHECK: atomicrmw add{{.*}} !ncpu.deferred
kernel void hinted(global int *bins, global const int *in) {
  __builtin_assume(get_global_id(0) < 1000000);
  atomic_inc(bins + in[get_global_id(0)]);
}

// The sum is stored only where it changes, and nothing is copied between the barriers.
// CHECK-LABEL: region carried.item.region1
// CHECK: fadd
// CHECK-NEXT: contiguous{{.*}} store float
// CHECK-LABEL: region carried.item.region2
// CHECK-NOT: contiguous{{.*}} store float {{.*}}, ptr %
// CHECK: form partial
kernel void carried(global float *data, local float *tile, int rounds) {
  float sum = data[get_global_id(0)];
  for (int round = 0; round < rounds; round++) {
    tile[get_local_id(0)] = round * data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) < round)
      sum += tile[round];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  data[get_global_id(0)] = sum;
}

// CHECK-LABEL: region task.item stays scalar
kernel void task(global int *data, int count) {
  for (int j = 1; j < count; j++)
    data[j] += data[j - 1];
}

// CHECK-LABEL: region bytes.item
// CHECK: call i32 @ncpu.packed.8.llvm.umin
// CHECK-NOT: extractelement
// CHECK: store i32
kernel void bytes(global uchar4 *out, global const uchar4 *in) {
  out[get_global_id(0)] = min(in[get_global_id(0)], in[get_global_id(0) + 1]) + (uchar4)3;
}

// Only the place along y matters within a group, so it may well be a column.
// CHECK: region column.item.lanes=y
kernel void column(global int *out, local int *tile) {
  tile[get_local_id(1)] = out[get_global_id(0) * 64 + get_local_id(1)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0) * 64 + get_local_id(1)] = tile[63 - get_local_id(1)];
}

// A small kernel whose loop runs down a column gets such a version too, though it has a barrier and asks for x.
// CHECK: region column_sums.item.lanes=y
kernel void column_sums(global int *out, global const int *in, local int *sums, int length) {
  int sum = 0;
  for (int i = get_local_id(1); i < length; i += get_local_size(1))
    sum += in[get_group_id(0) * length + i];
  sums[get_local_id(1)] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) + get_local_id(1) == 0)
    out[get_group_id(0)] = sums[0] + sums[1];
}

// CHECK-LABEL: region marked.item
// CHECK-NOT: volatile
// CHECK: contiguous{{.*}} store i32
kernel void marked(global int *out) {
  volatile int own = get_global_id(0);
  out[own] = 1;
}
