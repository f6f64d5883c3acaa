; Every dialect's queries become the same declarations.
; RUN: %ncpu-opt -passes='ncpu-builtins,function(sroa,instcombine<no-verify-fixpoint>)' -S %s \
; RUN:   | FileCheck %s --implicit-check-not=spirv --implicit-check-not=get_

target triple = "spir64"
@__spirv_BuiltInWorkgroupId = external addrspace(1) constant <3 x i64>
declare i64 @_Z13get_global_idj(i32)
declare i64 @_Z14get_local_sizej(i32)
declare i64 @_Z27__spirv_LocalInvocationId_zv()
declare i64 @_Z25__spirv_BuiltInGlobalSizei(i32)
declare i32 @__mux_get_sub_group_id()
declare void @use(...)

; CHECK-DAG: [[OPENCL:%.*]] = call i64 @ncpu.global_id.y()
; CHECK-DAG: [[SUFFIX:%.*]] = call i64 @ncpu.local_id.z()
; CHECK-DAG: [[ARGUMENT:%.*]] = call i64 @ncpu.global_size.x()
; CHECK-DAG: [[VARIABLE:%.*]] = call i64 @ncpu.group_id.y()
; CHECK-DAG: call i64 @ncpu.sub_group_id()
; CHECK: @use(i64 [[OPENCL]], i64 1, i64 [[SUFFIX]], i64 [[ARGUMENT]], i64 [[VARIABLE]], i32
define spir_kernel void @k() {
  %opencl = call i64 @_Z13get_global_idj(i32 1)
  %beyond = call i64 @_Z14get_local_sizej(i32 3)
  %suffix = call i64 @_Z27__spirv_LocalInvocationId_zv()
  %argument = call i64 @_Z25__spirv_BuiltInGlobalSizei(i32 0)
  %variable = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupId, i64 8)
  %mux = call i32 @__mux_get_sub_group_id()
  call void (...) @use(i64 %opencl, i64 %beyond, i64 %suffix, i64 %argument, i64 %variable, i32 %mux)
  ret void
}
