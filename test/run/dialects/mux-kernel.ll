; The Construction Kit marks kernels with an attribute. Its own vector code runs several work-items in a call, so the
; scalar kernel is taken in its place.
; RUN: %run-kernels %s --only default,scalar,O0
; RUN: %ncpu-opt -passes=ncpu -S %s | grep '^define.*SYCLNCPU' | FileCheck %s --implicit-check-not=define
; CHECK: define void @reverse.SYCLNCPU(
; CHECK: define void @twice.SYCLNCPU(

target triple = "spir64-unknown-unknown"

@tile = internal addrspace(3) global [4 x i32] poison

declare i64 @__mux_get_global_id(i32)
declare i64 @__mux_get_local_id(i32)
declare void @__mux_work_group_barrier(i32, i32, i32)

; LAUNCH: reverse global=8 local=4 int[8]=iota
; EXPECT: @0 3 2 1 0 7 6 5 4
define void @reverse(ptr addrspace(1) %data) "mux-kernel"="entry-point" {
  call void @indirect(ptr addrspace(1) %data)
  ret void
}

define void @indirect(ptr addrspace(1) %data) "mux-kernel" {
  %id = call i64 @__mux_get_global_id(i32 0)
  %item = call i64 @__mux_get_local_id(i32 0)
  %cell = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %own = getelementptr i32, ptr addrspace(3) @tile, i64 %item
  %value = load i32, ptr addrspace(1) %cell
  store i32 %value, ptr addrspace(3) %own
  call void @__mux_work_group_barrier(i32 0, i32 2, i32 272)
  %partner = xor i64 %item, 3
  %other = getelementptr i32, ptr addrspace(3) @tile, i64 %partner
  %result = load i32, ptr addrspace(3) %other
  store i32 %result, ptr addrspace(1) %cell
  ret void
}

; LAUNCH: twice global=3 int[3]=1,2,3
; EXPECT: @0 2 4 6
define internal void @twice(ptr addrspace(1) %data) {
  %id = call i64 @__mux_get_global_id(i32 0)
  %cell = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %value = load i32, ptr addrspace(1) %cell
  %result = shl i32 %value, 1
  store i32 %result, ptr addrspace(1) %cell
  ret void
}

define spir_kernel void @twice_by_two(ptr addrspace(1) %data) "mux-kernel"="entry-point" !codeplay_ca_vecz.derived !0 {
  %id = call i64 @__mux_get_global_id(i32 0)
  %cell = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %values = load <2 x i32>, ptr addrspace(1) %cell, align 4
  %results = shl <2 x i32> %values, <i32 1, i32 1>
  store <2 x i32> %results, ptr addrspace(1) %cell, align 4
  ret void
}

!0 = !{!1, ptr @twice}
!1 = !{i32 2, i32 0, i32 0, i32 0}
