// The code uses the widest vectors of the processor that it is for, and none when told so.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu<cpu=znver4>' %t.bc | llc | FileCheck %s -DUSES=zmm
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu<cpu=skylake-avx512>' %t.bc | llc | FileCheck %s -DUSES=zmm
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu<cpu=haswell>' %t.bc | llc \
// RUN:   | FileCheck %s -DUSES=ymm --implicit-check-not=zmm
// RUN: %ncpu-opt -mtriple=aarch64-linux-gnu -passes='ncpu<cpu=neoverse-n1>' %t.bc | llc | FileCheck %s -DUSES=.4s
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu<cpu=haswell;no-vectorize>' %t.bc | llc \
// RUN:   | FileCheck %s -DUSES=xmm --implicit-check-not=mulps

// CHECK: mul{{.*}}[[USES]]
kernel void square(global float *data) { data[get_global_id(0)] *= data[get_global_id(0)]; }
