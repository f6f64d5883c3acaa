// The required size makes the mask a constant with one lane. LLVM stored that lane without truncating it.
// RUN: %run-kernels %s --only default,avx512-width4,avx512-width8

// A host without AVX-512 only compiles those, so the mask is also checked to be hidden.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu<cpu=x86-64-v4;width=8>' -S %t.bc -o %t.ll
// RUN: %if llvm-22+ %{ FileCheck %s < %t.ll %}
// CHECK: @llvm.arithmetic.fence
// CHECK: [[MASK:%.*]] = icmp ne <8 x i32>
// CHECK: @llvm.masked.store.v8i16.{{.*}}, <8 x i1> [[MASK]])

// LAUNCH: truncates global=3 local=1 uint[3] ushort[3] int=1 ushort[2]
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void truncates(global uint *words, global ushort *out, int last, global const ushort *in) {
  size_t i = get_global_id(0);
  local uint tile[1];
  tile[get_local_id(0)] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = 1u >> in[min((int)i, last)];
  words[i] = 0;
}
