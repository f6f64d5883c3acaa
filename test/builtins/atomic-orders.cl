// An atomic or a fence gets the order that it asks for, or the nearest that its kind can have.
// RUN: clang --target=spir64 -cl-std=CL3.0 -O1 -emit-llvm -c %s -o %t.bc
// RUN: %ncpu-opt -passes='ncpu-retarget,ncpu-builtins,always-inline,simplifycfg' -S %t.bc | FileCheck %s

#define SPIRV __attribute__((overloadable))
SPIRV int __spirv_AtomicUMax(global int *, int scope, int semantics, int value);
SPIRV float __spirv_AtomicFAddEXT(global float *, int scope, int semantics, float value);
SPIRV int __spirv_AtomicCompareExchange(global int *, int scope, int equal, int unequal, int value, int old);
SPIRV void __spirv_MemoryBarrier(int scope, int semantics);
SPIRV void __spirv_ControlBarrier(int execution_scope, int scope, int semantics);

// CHECK-LABEL: define {{.*}}@opencl(
// CHECK: atomicrmw add {{.*}} monotonic
// CHECK: load atomic i32, {{.*}} acquire
// CHECK: store atomic {{.*}} release
// CHECK: atomicrmw min {{.*}} acq_rel
// CHECK: atomicrmw xchg {{.*}} seq_cst
// CHECK: atomicrmw or {{.*}} seq_cst
// CHECK: fence syncscope("singlethread")
// CHECK: fence seq_cst
kernel void opencl(global int *plain, global atomic_int *object, int unknown_order) {
  atomic_inc(plain);
  int seen = atomic_load_explicit(object, memory_order_acq_rel);
  atomic_store_explicit(object, seen, memory_order_acq_rel);
  atomic_fetch_min_explicit(object, 1, memory_order_acq_rel, memory_scope_device);
  atomic_exchange(object, 2);
  atomic_fetch_or_explicit(object, 4, (memory_order)unknown_order);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_work_group);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
}

// CHECK-LABEL: define {{.*}}@spirv(
// CHECK: atomicrmw umax {{.*}} release
// CHECK: atomicrmw fadd {{.*}} monotonic
// CHECK: cmpxchg {{.*}}, i32 6, i32 5 seq_cst acquire
// CHECK-NOT: fence
// CHECK: call void @ncpu.group.barrier()
// CHECK: fence acq_rel
// CHECK: fence seq_cst
// CHECK: call void @ncpu.sub_group.barrier()
kernel void spirv(global int *integer, global float *real) {
  __spirv_AtomicUMax(integer, 1, 0x384, 1);
  __spirv_AtomicFAddEXT(real, 1, 0x380, 1);
  __spirv_AtomicCompareExchange(integer, 1, 0x10, 0x2, 5, 6);
  __spirv_ControlBarrier(2, 2, 0x110);
  __spirv_MemoryBarrier(1, 0x8);
  __spirv_ControlBarrier(3, 1, 0x10);
}
