// Kernels that differ only in their names share one range entry. Any other difference keeps them apart.
// RUN: clang -cl-std=CL3.0 --target=spir64 -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: %ncpu-opt -passes=ncpu -S %t.bc -o %t.ll
// RUN: grep '^define' %t.ll | grep -v 'range\.[0-9]' | FileCheck %s --implicit-check-not=.range
// RUN: FileCheck %s --check-prefix=ORDER < %t.ll
// RUN: %ncpu-opt -passes='ncpu<check>' -S %t.bc | FileCheck %s --check-prefix=APART
// RUN: %ncpu-opt -passes=ncpu -pass-remarks=ncpu -disable-output %t.bc 2>&1 | FileCheck %s --check-prefix=REMARKS
// RUN: clang -cl-std=CL3.0 -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -DFOR_HOST -o %t.host.bc
// RUN: %ncpu-opt -passes=ncpu -S %t.host.bc | FileCheck %s --check-prefix=HOST

// CHECK-DAG: @first.range(
// CHECK-DAG: @other_number.range(
// CHECK-DAG: @other_group.range(
// CHECK-DAG: @other_sub_group.range(
// CHECK-DAG: @other_aliasing.range(
// ORDER: @twin.descriptor = {{.*}} @first.range,
// ORDER: @first.SYCLNCPU {{.*}} @other_number.SYCLNCPU {{.*}} @twin.SYCLNCPU
// APART: define {{.*}} @twin.range(
// REMARKS: kernel 'twin'
// HOST: define {{.*}} @other_space.range(

#define KERNEL(name, number, qualifier)                                                                                \
  kernel void name(global int *qualifier out, global int *in) {                                                        \
    for (int i = 0; i < *in; i++)                                                                                      \
      out[get_global_id(0)] += number * i;                                                                             \
  }

KERNEL(first, 3, )
KERNEL(other_number, 5, )
KERNEL(twin, 3, )
__attribute__((reqd_work_group_size(4, 1, 1))) KERNEL(other_group, 3, )
#ifdef FOR_HOST
// Here only metadata tells the address spaces apart.
kernel void one_space(global int *out, global int *in) { *out = *in; }
kernel void other_space(global int *out, local int *in) { *out = *in; }
#endif
__attribute__((intel_reqd_sub_group_size(32))) KERNEL(other_sub_group, 3, )
KERNEL(other_aliasing, 3, restrict)
