// Accesses to buffers prefetch what later tiles, or later iterations, will need.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// DEFINE: %{stages} = ncpu-retarget,ncpu-builtins,ncpu-canonicalize,ncpu-vectorize
// DEFINE: %{lower} = %ncpu-opt -mtriple=x86_64-linux-gnu -S %t.bc
// RUN: %{lower} -passes='%{stages}<cpu=x86-64-v4;tile=1x1>' | FileCheck %s
// RUN: %{lower} -passes='%{stages}<cpu=x86-64-v4;tile=1x1;no-prefetching>' | not grep llvm.prefetch

// The third operand of a prefetch is 3 for the first level of cache, and 2 for the second.

// Neighbours in one line share a prefetch. A store has one only where it does not stream.
// CHECK-LABEL: define internal void @along_row.item.tile
// CHECK:       [[AHEAD:%.*]] = getelementptr i8, {{.*}}, i64 2048
// CHECK-NEXT:  call void @llvm.prefetch.p1(ptr addrspace(1) [[AHEAD]], i32 0, i32 3,
// CHECK-NOT:   @llvm.prefetch
// CHECK:       store {{.*}} !nontemporal
// CHECK:       call void @llvm.prefetch
// CHECK-NEXT:  store <16 x float>
kernel void along_row(global float *out, global const float *in) {
  size_t i = get_global_id(0);
  out[i] = in[i] + in[i + 1];
}

// CHECK-LABEL: define internal void @group_per_row.item.tile
// CHECK:       call void @llvm.prefetch{{.*}} i32 0, i32 2,
// CHECK:       call void @llvm.prefetch{{.*}} i32 0, i32 3,
// CHECK-NEXT:  load <16 x float>
kernel void group_per_row(global float *out, global const float *in, ulong length) {
  float sum = 0;
  for (size_t first = 0; first < length; first += get_local_size(0))
    sum += in[get_group_id(0) * length + first + get_local_id(0)];
  out[get_global_id(0)] = sum;
}

// CHECK-LABEL: define internal void @down_column.item.tile
// CHECK:       call void @llvm.prefetch{{.*}} i32 0, i32 2,
// CHECK-NEXT:  load <16 x float>
kernel void down_column(global float *out, global const float *matrix, ulong rows) {
  float sum = 0;
  for (size_t row = 0; row < rows; row++)
    sum += matrix[row * get_global_size(0) + get_global_id(0)];
  out[get_global_id(0)] = sum;
}

// A block's rows are short, so only the next block is prefetched. Local memory needs no prefetches.
// CHECK-LABEL: define internal void @block_by_block.item.region0.tile
// CHECK-NOT:   @llvm.prefetch
// CHECK:       [[STEP:%.*]] = shl i64 %2, 2
// CHECK-NOT:   @llvm.prefetch
// CHECK:       getelementptr i8, {{.*}}, i64 [[STEP]]
// CHECK:       call void @llvm.prefetch{{.*}} i32 0, i32 2,
// CHECK-NOT:   @llvm.prefetch
// CHECK:       ret void
kernel void block_by_block(global float *out, global const float *in, ulong pitch, int blocks, local float *tile) {
  size_t own = get_local_id(0);
  in += get_global_id(1) * get_global_size(0);
  float sum = 0;
  int block = 0;
  do {
    tile[own] = in[block * pitch + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += tile[get_local_size(0) - 1 - own];
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (++block < blocks);
  out[get_global_id(0)] = sum;
}

// With one dimension, the next group goes on along the row.
// CHECK-LABEL: define internal void @piece_by_piece.item.region0.tile
// CHECK:       call void @llvm.prefetch{{.*}} i32 0, i32 2,
// CHECK:       call void @llvm.prefetch{{.*}} i32 0, i32 3,
// CHECK-NEXT:  load <16 x float>
kernel void piece_by_piece(global float *out, global const float *in, ulong length, local float *piece) {
  size_t own = get_local_id(0), first = get_group_id(0) * get_local_size(0);
  do {
    piece[own] = in[first + own];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[first + own] = piece[get_local_size(0) - 1 - own];
    barrier(CLK_LOCAL_MEM_FENCE);
  } while ((first += get_global_size(0)) < length);
}
