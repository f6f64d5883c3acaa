; A value that crosses a barrier is recomputed, kept once, or stored for each work-item.
; RUN: %ncpu-opt -passes='ncpu-regions,function(mem2reg,dce)' -S %s | FileCheck %s --implicit-check-not='call {{.*}}barrier'

target triple = "x86_64-unknown-linux-gnu"
declare i64 @ncpu.local_id.x()
declare void @ncpu.group.barrier()

; CHECK-LABEL: define internal void @k.item.region0(
; CHECK:         [[OWN:%own[0-9]*]] = load float
; CHECK:         %GroupStorage
; CHECK:         store float [[OWN]]
; CHECK:         %KeptAfter
; CHECK:         store i32 %shared
; CHECK-LABEL: define internal void @k.item.region1(
; CHECK-DAG:     getelementptr float, ptr %data, i64 %local_id.x
; CHECK-DAG:     getelementptr i8, ptr %GroupStorage
; CHECK-DAG:     getelementptr i8, ptr %KeptBefore
; CHECK-NOT:   define
define spir_kernel void @k(ptr %data, ptr %count) {
  %id = call i64 @ncpu.local_id.x()
  %element = getelementptr float, ptr %data, i64 %id
  %own = load float, ptr %element
  %shared = load i32, ptr %count
  call void @ncpu.group.barrier()
  %scale = sitofp i32 %shared to float
  %product = fmul float %own, %scale
  store float %product, ptr %element
  ret void
}
