// Code uses no extension that the runtime cannot test for, and its descriptor lists those that it may use.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu<cpu=bdver1>' %t.bc | llc | FileCheck %s
// RUN: %if llvm-20+ %{ \
// RUN:   %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu<cpu=diamondrapids>' -S %t.bc | FileCheck %s --check-prefix=NEW %}

// Bulldozer has only FMA4 for this.
// CHECK-NOT: vfmadd
// CHECK:     vmulps
// CHECK-NOT: vfmadd

// NEW: c"{{.*}},avxvnniint8,
// NEW: "target-features"="{{.*}}-egpr

kernel void scale(global float *data) { data[get_global_id(0)] = data[get_global_id(0)] * 3 + 1; }
