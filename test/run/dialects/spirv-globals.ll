; DPC++ loads ids from globals: whole, by element, or through a generic pointer.
; RUN: %run-kernels %s --twin %S/Inputs/ids.cl --only default,scalar,O0,neon,prepare

target triple = "spir64_x86_64-unknown-unknown"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>, align 32
@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>, align 32
@__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>, align 32
@__spirv_BuiltInWorkgroupId = external addrspace(1) constant <3 x i64>, align 32
@__spirv_BuiltInLocalInvocationId = external addrspace(1) constant <3 x i64>, align 32
@__spirv_BuiltInNumWorkgroups = external addrspace(1) constant <3 x i64>, align 32
@__spirv_BuiltInGlobalOffset = external addrspace(1) constant <3 x i64>, align 32

define spir_kernel void @ids(ptr addrspace(1) %out) {
  %global_id.x = load i64, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
  %global_id.y = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId, i64 8)
  %global_id.z = load i64, ptr addrspace(1) getelementptr (i64, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId, i64 2)
  %slot = getelementptr [8 x [32 x [7 x i64]]], ptr addrspace(1) %out,
                        i64 %global_id.z, i64 %global_id.y, i64 %global_id.x
  call void @record(ptr addrspace(1) %slot, i64 0, i64 %global_id.x, i64 %global_id.y, i64 %global_id.z)
  %global_size = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInGlobalSize
  %global_size.x = extractelement <3 x i64> %global_size, i32 0
  %global_size.y = extractelement <3 x i64> %global_size, i32 1
  %global_size.z = extractelement <3 x i64> %global_size, i32 2
  call void @record(ptr addrspace(1) %slot, i64 1, i64 %global_size.x, i64 %global_size.y, i64 %global_size.z)
  %local_size.x = load i64, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize
  %local_size.y = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize, i64 8)
  %local_size.z = load i64, ptr addrspace(1) getelementptr (i64, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize, i64 2)
  call void @record(ptr addrspace(1) %slot, i64 2, i64 %local_size.x, i64 %local_size.y, i64 %local_size.z)
  %group_id = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInWorkgroupId
  %group_id.x = extractelement <3 x i64> %group_id, i32 0
  %group_id.y = extractelement <3 x i64> %group_id, i32 1
  %group_id.z = extractelement <3 x i64> %group_id, i32 2
  call void @record(ptr addrspace(1) %slot, i64 3, i64 %group_id.x, i64 %group_id.y, i64 %group_id.z)
  %local_id.x = load i64, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInLocalInvocationId to ptr addrspace(4))
  %local_id.y = load i64, ptr addrspace(4) getelementptr (i8, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInLocalInvocationId to ptr addrspace(4)), i64 8)
  %local_id.z = load i64, ptr addrspace(4) getelementptr (i64, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInLocalInvocationId to ptr addrspace(4)), i64 2)
  call void @record(ptr addrspace(1) %slot, i64 4, i64 %local_id.x, i64 %local_id.y, i64 %local_id.z)
  %num_groups = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInNumWorkgroups
  %num_groups.x = extractelement <3 x i64> %num_groups, i32 0
  %num_groups.y = extractelement <3 x i64> %num_groups, i32 1
  %num_groups.z = extractelement <3 x i64> %num_groups, i32 2
  call void @record(ptr addrspace(1) %slot, i64 5, i64 %num_groups.x, i64 %num_groups.y, i64 %num_groups.z)
  %global_offset.x = load i64, ptr addrspace(1) @__spirv_BuiltInGlobalOffset
  %global_offset.y = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalOffset, i64 8)
  %global_offset.z = load i64, ptr addrspace(1) getelementptr (i64, ptr addrspace(1) @__spirv_BuiltInGlobalOffset, i64 2)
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
