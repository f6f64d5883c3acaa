; The spellings that no compiler in these tests emits: upstream's mux functions, Julia's names, and
; the SPIR-V instructions that DPC++ does not use.
; RUN: %ncpu-opt -passes='ncpu-import,ncpu-builtins,always-inline,instsimplify,simplifycfg' -S %s | FileCheck %s

; CHECK-LABEL: @mux(
; CHECK: call void @ncpu.group.barrier()
; CHECK: call void @ncpu.sub_group.barrier()
; CHECK: fence seq_cst
; CHECK: call i32 @ncpu.group.reduce.umin.i32(i32 %n)
; CHECK: call float @ncpu.sub_group.scan_exclusive.fadd.f32(float %x)
; CHECK: call i32 @ncpu.group.scan_inclusive.xor.i32(
; CHECK: call i32 @ncpu.sub_group.reduce.or.i32(
; CHECK: call float @ncpu.group.broadcast.f32(float %x, i64 3)
; CHECK: %[[LANE:.*]] = sub i32 %{{.*}}, 1
; CHECK: call i32 @ncpu.sub_group.shuffle.i32(i32 7, i32 %[[LANE]])
; CHECK: call i32 @ncpu.sub_group.shuffle.i32(i32 %n, i32 %[[LANE]])
define void @mux(i32 %n, float %x, i1 %truth) {
  call void @__mux_work_group_barrier(i32 0, i32 2, i32 272)
  call void @__mux_sub_group_barrier(i32 1, i32 3, i32 272)
  call void @__mux_mem_barrier(i32 1, i32 272)
  call i32 @__mux_work_group_reduce_umin_i32(i32 2, i32 %n)
  call float @__mux_sub_group_scan_exclusive_fadd_f32(float %x)
  call i1 @__mux_work_group_scan_inclusive_logical_xor_i1(i32 3, i1 %truth)
  call i1 @__mux_sub_group_any_i1(i1 %truth)
  call float @__mux_work_group_broadcast_f32(i32 4, float %x, i64 3, i64 0, i64 0)
  call i32 @__mux_sub_group_shuffle_up_i32(i32 7, i32 %n, i32 1)
  ret void
}

; CHECK-LABEL: @julia(
; CHECK: atomicrmw umin ptr addrspace(1) %global, i32 %n monotonic
; CHECK: call void @ncpu.group.barrier()
; CHECK: @llvm.fmuladd.f32(
define float @julia(ptr addrspace(1) %global, i32 %n, <2 x float> %v) {
  call i32 @_Z10atomic_minPU3AS1Vjj(ptr addrspace(1) %global, i32 %n)
  call void @_Z22__spirv_ControlBarrierjjj(i32 2, i32 2, i32 272)
  %dot = call float @_Z3dotDv2_fDv2_f(<2 x float> %v, <2 x float> %v)
  ret float %dot
}

; CHECK-LABEL: @spirv(
; CHECK: atomicrmw add ptr %p, i32 -1 monotonic
; CHECK: atomicrmw xchg ptr %p, i32 1 acquire
; CHECK: store atomic i32 0, ptr %p release
; CHECK: call i64 @ncpu.sub_group.ballot(
; CHECK: call i32 @ncpu.sub_group.broadcast.i32(i32 %n,
; CHECK: call i32 @ncpu.sub_group.reduce.and.i32(
; CHECK: call i32 @ncpu.sub_group.shuffle.i32(i32 %n,
; CHECK: call i32 @ncpu.sub_group.scan_inclusive.umax.i32(i32 %n)
; CHECK: store half 0xH3C01, ptr
; CHECK: call ptr @memset(ptr %p, i32 0, i64 4)
define void @spirv(ptr %p, i32 %n) {
  call i32 @_Z24__spirv_AtomicIDecrementPiii(ptr %p, i32 1, i32 0)
  call i1 @_Z28__spirv_AtomicFlagTestAndSetPiii(ptr %p, i32 1, i32 2)
  call void @_Z23__spirv_AtomicFlagClearPiii(ptr %p, i32 1, i32 4)
  call i1 @_Z31__spirv_GroupNonUniformAllEqualii(i32 3, i32 %n)
  call i32 @_Z32__spirv_GroupNonUniformRotateKHRiij(i32 3, i32 %n, i32 1)
  call i32 @_Z27__spirv_GroupNonUniformUMaxiij(i32 3, i32 1, i32 %n)
  call void @_Z25__spirv_ocl_vstore_half_rfmPDhi(float 0x3FF0000020000000, i64 0, ptr %p, i32 2)
  call ptr @__devicelib_memset(ptr %p, i32 0, i64 4)
  ret void
}

@__spirv_BuiltInSubgroupEqMask = external addrspace(1) constant <4 x i32>

; CHECK-LABEL: @mask_variable(
; CHECK: shl {{.*}}i64 1,
; CHECK: store <4 x i32>
; CHECK-NOT: @__spirv_
; CHECK: ret i32
define i32 @mask_variable() {
  %low = load i32, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInSubgroupEqMask to ptr addrspace(4))
  ret i32 %low
}

declare void @__mux_work_group_barrier(i32, i32, i32)
declare void @__mux_sub_group_barrier(i32, i32, i32)
declare void @__mux_mem_barrier(i32, i32)
declare i32 @__mux_work_group_reduce_umin_i32(i32, i32)
declare float @__mux_sub_group_scan_exclusive_fadd_f32(float)
declare i1 @__mux_work_group_scan_inclusive_logical_xor_i1(i32, i1)
declare i1 @__mux_sub_group_any_i1(i1)
declare float @__mux_work_group_broadcast_f32(i32, float, i64, i64, i64)
declare i32 @__mux_sub_group_shuffle_up_i32(i32, i32, i32)
declare i32 @_Z10atomic_minPU3AS1Vjj(ptr addrspace(1), i32)
declare void @_Z22__spirv_ControlBarrierjjj(i32, i32, i32)
declare float @_Z3dotDv2_fDv2_f(<2 x float>, <2 x float>)
declare i32 @_Z24__spirv_AtomicIDecrementPiii(ptr, i32, i32)
declare i1 @_Z28__spirv_AtomicFlagTestAndSetPiii(ptr, i32, i32)
declare void @_Z23__spirv_AtomicFlagClearPiii(ptr, i32, i32)
declare i1 @_Z31__spirv_GroupNonUniformAllEqualii(i32, i32)
declare i32 @_Z32__spirv_GroupNonUniformRotateKHRiij(i32, i32, i32)
declare i32 @_Z27__spirv_GroupNonUniformUMaxiij(i32, i32, i32)
declare void @_Z25__spirv_ocl_vstore_half_rfmPDhi(float, i64, ptr, i32)
declare ptr @__devicelib_memset(ptr, i32, i64)
