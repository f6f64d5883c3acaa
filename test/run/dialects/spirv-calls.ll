; Newer DPC++ passes the dimension to a function.
; RUN: %run-kernels %s --twin %S/Inputs/ids.cl --only default,scalar,O0,neon,prepare

target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32)
declare spir_func i64 @_Z25__spirv_BuiltInGlobalSizei(i32)
declare spir_func i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32)
declare spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32)
declare spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32)
declare spir_func i64 @_Z28__spirv_BuiltInNumWorkgroupsi(i32)
declare spir_func i64 @_Z27__spirv_BuiltInGlobalOffseti(i32)

define spir_kernel void @ids(ptr addrspace(1) %out) {
  %global_id.x = call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  %global_id.y = call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 1)
  %global_id.z = call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 2)
  %slot = getelementptr [8 x [32 x [7 x i64]]], ptr addrspace(1) %out,
                        i64 %global_id.z, i64 %global_id.y, i64 %global_id.x
  call void @record(ptr addrspace(1) %slot, i64 0, i64 %global_id.x, i64 %global_id.y, i64 %global_id.z)
  %global_size.x = call spir_func i64 @_Z25__spirv_BuiltInGlobalSizei(i32 0)
  %global_size.y = call spir_func i64 @_Z25__spirv_BuiltInGlobalSizei(i32 1)
  %global_size.z = call spir_func i64 @_Z25__spirv_BuiltInGlobalSizei(i32 2)
  call void @record(ptr addrspace(1) %slot, i64 1, i64 %global_size.x, i64 %global_size.y, i64 %global_size.z)
  %local_size.x = call spir_func i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32 0)
  %local_size.y = call spir_func i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32 1)
  %local_size.z = call spir_func i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32 2)
  call void @record(ptr addrspace(1) %slot, i64 2, i64 %local_size.x, i64 %local_size.y, i64 %local_size.z)
  %group_id.x = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %group_id.y = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 1)
  %group_id.z = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 2)
  call void @record(ptr addrspace(1) %slot, i64 3, i64 %group_id.x, i64 %group_id.y, i64 %group_id.z)
  %local_id.x = call spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %local_id.y = call spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 1)
  %local_id.z = call spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 2)
  call void @record(ptr addrspace(1) %slot, i64 4, i64 %local_id.x, i64 %local_id.y, i64 %local_id.z)
  %num_groups.x = call spir_func i64 @_Z28__spirv_BuiltInNumWorkgroupsi(i32 0)
  %num_groups.y = call spir_func i64 @_Z28__spirv_BuiltInNumWorkgroupsi(i32 1)
  %num_groups.z = call spir_func i64 @_Z28__spirv_BuiltInNumWorkgroupsi(i32 2)
  call void @record(ptr addrspace(1) %slot, i64 5, i64 %num_groups.x, i64 %num_groups.y, i64 %num_groups.z)
  %global_offset.x = call spir_func i64 @_Z27__spirv_BuiltInGlobalOffseti(i32 0)
  %global_offset.y = call spir_func i64 @_Z27__spirv_BuiltInGlobalOffseti(i32 1)
  %global_offset.z = call spir_func i64 @_Z27__spirv_BuiltInGlobalOffseti(i32 2)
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
