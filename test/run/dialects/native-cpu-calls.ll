; DPC++ for native_cpu calls one function for each axis.
; RUN: %run-kernels %s --twin %S/Inputs/ids.cl --only default,scalar,O0,neon,prepare

target datalayout = "e"
target triple = "native_cpu"

declare i64 @_Z28__spirv_GlobalInvocationId_xv()
declare i64 @_Z28__spirv_GlobalInvocationId_yv()
declare i64 @_Z28__spirv_GlobalInvocationId_zv()
declare i64 @_Z20__spirv_GlobalSize_xv()
declare i64 @_Z20__spirv_GlobalSize_yv()
declare i64 @_Z20__spirv_GlobalSize_zv()
declare i64 @_Z23__spirv_WorkgroupSize_xv()
declare i64 @_Z23__spirv_WorkgroupSize_yv()
declare i64 @_Z23__spirv_WorkgroupSize_zv()
declare i64 @_Z21__spirv_WorkgroupId_xv()
declare i64 @_Z21__spirv_WorkgroupId_yv()
declare i64 @_Z21__spirv_WorkgroupId_zv()
declare i64 @_Z27__spirv_LocalInvocationId_xv()
declare i64 @_Z27__spirv_LocalInvocationId_yv()
declare i64 @_Z27__spirv_LocalInvocationId_zv()
declare i64 @_Z23__spirv_NumWorkgroups_xv()
declare i64 @_Z23__spirv_NumWorkgroups_yv()
declare i64 @_Z23__spirv_NumWorkgroups_zv()
declare i64 @_Z22__spirv_GlobalOffset_xv()
declare i64 @_Z22__spirv_GlobalOffset_yv()
declare i64 @_Z22__spirv_GlobalOffset_zv()

define spir_kernel void @ids(ptr addrspace(1) %out) {
  %global_id.x = call i64 @_Z28__spirv_GlobalInvocationId_xv()
  %global_id.y = call i64 @_Z28__spirv_GlobalInvocationId_yv()
  %global_id.z = call i64 @_Z28__spirv_GlobalInvocationId_zv()
  %slot = getelementptr [8 x [32 x [7 x i64]]], ptr addrspace(1) %out,
                        i64 %global_id.z, i64 %global_id.y, i64 %global_id.x
  call void @record(ptr addrspace(1) %slot, i64 0, i64 %global_id.x, i64 %global_id.y, i64 %global_id.z)
  %global_size.x = call i64 @_Z20__spirv_GlobalSize_xv()
  %global_size.y = call i64 @_Z20__spirv_GlobalSize_yv()
  %global_size.z = call i64 @_Z20__spirv_GlobalSize_zv()
  call void @record(ptr addrspace(1) %slot, i64 1, i64 %global_size.x, i64 %global_size.y, i64 %global_size.z)
  %local_size.x = call i64 @_Z23__spirv_WorkgroupSize_xv()
  %local_size.y = call i64 @_Z23__spirv_WorkgroupSize_yv()
  %local_size.z = call i64 @_Z23__spirv_WorkgroupSize_zv()
  call void @record(ptr addrspace(1) %slot, i64 2, i64 %local_size.x, i64 %local_size.y, i64 %local_size.z)
  %group_id.x = call i64 @_Z21__spirv_WorkgroupId_xv()
  %group_id.y = call i64 @_Z21__spirv_WorkgroupId_yv()
  %group_id.z = call i64 @_Z21__spirv_WorkgroupId_zv()
  call void @record(ptr addrspace(1) %slot, i64 3, i64 %group_id.x, i64 %group_id.y, i64 %group_id.z)
  %local_id.x = call i64 @_Z27__spirv_LocalInvocationId_xv()
  %local_id.y = call i64 @_Z27__spirv_LocalInvocationId_yv()
  %local_id.z = call i64 @_Z27__spirv_LocalInvocationId_zv()
  call void @record(ptr addrspace(1) %slot, i64 4, i64 %local_id.x, i64 %local_id.y, i64 %local_id.z)
  %num_groups.x = call i64 @_Z23__spirv_NumWorkgroups_xv()
  %num_groups.y = call i64 @_Z23__spirv_NumWorkgroups_yv()
  %num_groups.z = call i64 @_Z23__spirv_NumWorkgroups_zv()
  call void @record(ptr addrspace(1) %slot, i64 5, i64 %num_groups.x, i64 %num_groups.y, i64 %num_groups.z)
  %global_offset.x = call i64 @_Z22__spirv_GlobalOffset_xv()
  %global_offset.y = call i64 @_Z22__spirv_GlobalOffset_yv()
  %global_offset.z = call i64 @_Z22__spirv_GlobalOffset_zv()
  call void @record(ptr addrspace(1) %slot, i64 6, i64 %global_offset.x, i64 %global_offset.y, i64 %global_offset.z)
  ret void
}

define internal void @record(ptr addrspace(1) %slot, i64 %query, i64 %x, i64 %y, i64 %z) {
  %high = mul i64 %x, 10000
  %middle = mul i64 %y, 100
  %both = add i64 %high, %middle
  %digits = add i64 %both, %z
  %address = getelementptr i64, ptr addrspace(1) %slot, i64 %query
  store i64 %digits, ptr addrspace(1) %address
  ret void
}
