// The splat becomes a shuffle of 64 bytes that come from an addition, which LLVM's x86 back end never finished.
// That takes a processor with VBMI. The source is first checked to be hidden, which fails sooner.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu<cpu=icelake-server;width=64>' -S %t.bc | FileCheck %s
// CHECK: [[FENCED:%.*]] = call <16 x float> @llvm.arithmetic.fence
// CHECK: [[BYTES:%.*]] = bitcast <16 x float> [[FENCED]] to <64 x i8>
// CHECK: shufflevector <64 x i8> [[BYTES]],
// RUN: %run-kernels %s --only default,icelake-width64

// LAUNCH: repeated global=96x4 local=32x2 offset=3x16 uchar8[96*4]
__attribute__((reqd_work_group_size(32, 2, 1)))
kernel void repeated(global uchar8 *data) {
  long x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
  barrier(CLK_LOCAL_MEM_FENCE);
  data[y * get_global_size(0) + x] += (uchar8)((uchar)x);
}
