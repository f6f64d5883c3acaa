// The stages run one at a time, even in separate processes, and each logs its time.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -passes=ncpu-retarget %t.bc | %ncpu-opt -passes=ncpu-builtins \
// RUN:   | %ncpu-opt -passes=ncpu-canonicalize | %ncpu-opt -passes=ncpu-state \
// RUN:   | %ncpu-opt -passes=ncpu-entries | %ncpu-opt -passes=ncpu-optimize -S \
// RUN:   | FileCheck %s --implicit-check-not='call {{.*}}@ncpu.'
// RUN: env NCPU_LOG=info %ncpu-opt -passes=ncpu -disable-output %t.bc 2>&1 | FileCheck %s --check-prefix=LOG

// CHECK: define internal void @reverse.range(
// CHECK: define void @reverse.SYCLNCPU(
// LOG: stage retarget: {{[0-9.]+}} ms, of which LLVM's passes {{[0-9.]+}} ms
// LOG-NEXT: stage builtins:
// LOG-NEXT: stage inline:
// LOG-NEXT: stage checks:
// LOG-NEXT: stage canonicalize:
// LOG-NEXT: stage arithmetic:
// LOG-NEXT: stage variables:
// LOG-NEXT: stage state:
// LOG-NEXT: stage regions:
// LOG-NEXT: stage simplify:
// LOG-NEXT: stage vectorize:
// LOG-NEXT: stage scalar:
// LOG-NEXT: stage entries:
// LOG-NEXT: stage optimize:
kernel void reverse(global int *data, local int *tile) {
  tile[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}
