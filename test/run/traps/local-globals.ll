; Each running group needs its own copy of a local global, however the code reaches it.
; RUN: split-file %s %t
; RUN: %run-kernels %t/kernels.ll --twin %t/twin.cl

;--- kernels.ll
target triple = "spir64"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInLocalInvocationId = external addrspace(1) constant <3 x i64>
@WGLocalMem = internal addrspace(3) global [2 x i32] undef, align 4
@WGCopy = internal addrspace(3) global ptr addrspace(4) undef, align 8

declare spir_func void @_Z22__spirv_ControlBarrieriii(i32, i32, i32) convergent

define internal spir_func void @publish(i32 %value) noinline {
  store i32 %value, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @WGLocalMem, i64 4)
  store ptr addrspace(4) addrspacecast (ptr addrspace(3) @WGLocalMem to ptr addrspace(4)),
        ptr addrspace(3) @WGCopy
  ret void
}

define spir_kernel void @hierarchical(ptr addrspace(1) %data) {
entry:
  %gid = load i64, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
  %lid = load i64, ptr addrspace(1) @__spirv_BuiltInLocalInvocationId
  %own = getelementptr i32, ptr addrspace(1) %data, i64 %gid
  %value = load i32, ptr addrspace(1) %own
  %is_leader = icmp eq i64 %lid, 0
  br i1 %is_leader, label %leader, label %all
leader:
  call spir_func void @publish(i32 %value)
  br label %all
all:
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  %shared = load ptr addrspace(4), ptr addrspace(3) @WGCopy
  %second = getelementptr i32, ptr addrspace(4) %shared, i64 1
  %published = load i32, ptr addrspace(4) %second
  %sum = add i32 %value, %published
  store i32 %sum, ptr addrspace(1) %own
  ret void
}

;--- twin.cl
// Enough groups that threads overlap.
// LAUNCH: hierarchical global=140000 local=7 uint[140000]
kernel void hierarchical(global uint *data) {
  data[get_global_id(0)] += work_group_broadcast(data[get_global_id(0)], 0);
}
