; A value with a stride is worked out for a tile's first work-item. It may be poison there, in an arm
; of a select that this work-item does not take, and yet be well defined for the others.
; RUN: split-file %s %t
; RUN: %run-kernels %t/kernels.ll --twin %t/twin.cl

; The optimiser need not act on poison, so the first work-item's values are also checked to have no flags.
; RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -S %t/kernels.ll \
; RUN:   -passes='ncpu-retarget,ncpu-builtins,ncpu-canonicalize,ncpu-vectorize<cpu=x86-64-v3;width=8>' | FileCheck %s
; CHECK-LABEL: define internal void @disjoint.item.tile8x1(
; CHECK:       [[LESS:%.*]] = add i64 %local_id.x, -5
; CHECK-NEXT:  = add i64 [[LESS]], 256
; CHECK-LABEL: define internal void @shifted.item.tile8x1(
; CHECK:       [[LESS:%.*]] = sub i64 %local_id.x, %skipped
; CHECK-NEXT:  = shl i64 [[LESS]], 3

;--- kernels.ll
target triple = "spir64"

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @no_wrap(ptr addrspace(1) %out, ptr addrspace(1) %flags) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %lid = call spir_func i64 @_Z12get_local_idj(i32 0)
  %flag.address = getelementptr i32, ptr addrspace(1) %flags, i64 %id
  %flag = load i32, ptr addrspace(1) %flag.address
  %is_wanted = trunc i32 %flag to i1
  %less = sub nuw i64 %lid, 5
  %narrow = trunc nuw i64 %less to i16
  %wide = zext nneg i16 %narrow to i64
  %sum = add i64 %wide, %less
  %value = select i1 %is_wanted, i64 %sum, i64 77
  %own = getelementptr i64, ptr addrspace(1) %out, i64 %id
  store i64 %value, ptr addrspace(1) %own
  ret void
}

; The `or` is a sum only where the difference is not negative.
define spir_kernel void @disjoint(ptr addrspace(1) %out, ptr addrspace(1) %flags) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %lid = call spir_func i64 @_Z12get_local_idj(i32 0)
  %flag.address = getelementptr i32, ptr addrspace(1) %flags, i64 %id
  %flag = load i32, ptr addrspace(1) %flag.address
  %is_wanted = trunc i32 %flag to i1
  %less = add i64 %lid, -5
  %tagged = or disjoint i64 %less, 256
  %value = select i1 %is_wanted, i64 %tagged, i64 77
  %own = getelementptr i64, ptr addrspace(1) %out, i64 %id
  store i64 %value, ptr addrspace(1) %own
  ret void
}

; The shift wraps where the difference is negative.
define spir_kernel void @shifted(ptr addrspace(1) %out, ptr addrspace(1) %flags, i64 %skipped) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %lid = call spir_func i64 @_Z12get_local_idj(i32 0)
  %flag.address = getelementptr i32, ptr addrspace(1) %flags, i64 %id
  %flag = load i32, ptr addrspace(1) %flag.address
  %is_wanted = trunc i32 %flag to i1
  %less = sub i64 %lid, %skipped
  %scaled = shl nuw i64 %less, 3
  %value = select i1 %is_wanted, i64 %scaled, i64 77
  %own = getelementptr i64, ptr addrspace(1) %out, i64 %id
  store i64 %value, ptr addrspace(1) %own
  ret void
}

;--- twin.cl
// LAUNCH: no_wrap global=128 local=64 ulong[128] uint[128]=0,0,0,0,0,1,1,1
kernel void no_wrap(global ulong *out, global const uint *flags) {
  out[get_global_id(0)] = flags[get_global_id(0)] ? 2 * (get_local_id(0) - 5) : 77;
}

// LAUNCH: disjoint global=128 local=64 ulong[128] uint[128]=0,0,0,0,0,1,1,1
kernel void disjoint(global ulong *out, global const uint *flags) {
  out[get_global_id(0)] = flags[get_global_id(0)] ? (get_local_id(0) - 5) | 256 : 77;
}

// LAUNCH: shifted global=128 local=64 ulong[128] uint[128]=0,0,0,0,0,1,1,1 ulong=5
kernel void shifted(global ulong *out, global const uint *flags, ulong skipped) {
  out[get_global_id(0)] = flags[get_global_id(0)] ? (get_local_id(0) - skipped) << 3 : 77;
}
