// The estimate of `rsqrt` keeps its accuracy and its results at both ends of the range.
// REQUIRES: avx2
// RUN: clang --target=spir64 -cl-unsafe-math-optimizations -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -passes='ncpu<cpu=x86-64-v4>' -S %t.bc | FileCheck %s
// RUN: %ncpu-opt -passes=ncpu %t.bc | llc -relocation-model=pic -filetype=obj -o %t.o
// RUN: clang %ncpu-cflags %S/Inputs/reciprocal-root.c %t.o %ncpu-libs -o %t
// RUN: %t
// RUN: %ncpu-opt -passes='ncpu<cpu=x86-64-v3>' %t.bc | llc -relocation-model=pic -filetype=obj -o %t.o
// RUN: clang %ncpu-cflags %S/Inputs/reciprocal-root.c %t.o %ncpu-libs -o %t
// RUN: %t

// Without fast math, a longer series follows the estimate.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -passes='ncpu<cpu=x86-64-v3>' -S %t.bc -o %t.ll
// RUN: FileCheck %s --check-prefix=PRECISE --implicit-check-not=fdiv < %t.ll
// RUN: llc -relocation-model=pic -filetype=obj %t.ll -o %t.o
// RUN: clang %ncpu-cflags %S/Inputs/reciprocal-root.c %t.o %ncpu-libs -o %t
// RUN: %t

// PRECISE: @llvm.x86.avx.rsqrt.ps.256
// CHECK: @llvm.x86.avx512.rsqrt14.ps.512
kernel void roots(global float *data) { data[get_global_id(0)] = rsqrt(data[get_global_id(0)]); }
