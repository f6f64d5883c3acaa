// The facts that the pass's parameters give are used, and are checked against the source.
// RUN: clang --target=spir64 -O2 -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -passes='ncpu-retarget,ncpu-builtins,ncpu-canonicalize<local-size=4x2;distinct-buffers>' -S %t.bc | FileCheck %s
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.required.bc -D'REQUIRED=__attribute__((reqd_work_group_size(8,1,1)))'
// RUN: not %ncpu-opt -passes='ncpu<local-size=4x2>' -disable-output %t.required.bc 2>&1 | FileCheck %s --check-prefix=CONTRADICTED
// RUN: clang -cl-std=CL3.0 --target=spir64 -O2 -Xclang -disable-llvm-passes -c -emit-llvm %S/Inputs/facts.cl -o %t.more.bc
// RUN: %ncpu-opt -S %t.more.bc -o %t.ll -passes='ncpu-retarget,ncpu-builtins,ncpu-canonicalize<global-size=x:64;no-offset;value=0+16:i32:64;value=1/4:i32:2;aligned=0:16;allocation=0:0;allocation=0+8:1>'
// RUN: FileCheck %S/Inputs/facts.cl < %t.ll
// RUN: not %ncpu-opt -passes='ncpu<value=2:i32:1>' -disable-output %t.more.bc 2>&1 | grep 'value=2:i32:1 names an argument that the kernel does not have'
// RUN: %run-kernels %s --also facts

#ifndef REQUIRED
#define REQUIRED
#endif

// CHECK-LABEL: @sums({{.*}} !reqd_work_group_size
// CHECK-NOT: {{store|br }}
// CHECK: store i32
// CHECK-NEXT: ret void
// CONTRADICTED: the kernel requires groups of 8 x 1 x 1, which local-size= contradicts

// LAUNCH: sums global=12x4 local=4x2 uint[48] uint[4]
REQUIRED kernel void sums(global uint *out, global const uint *in) {
  for (int j = 0; j < get_local_size(0); j++)
    out[get_global_id(1) * 12 + get_global_id(0)] += in[j];
}
