; Julia loads ids from globals in address space 7, at an index that is known only at run time.
; RUN: %run-kernels %s --twin %S/Inputs/ids.cl --only default,scalar,O0,neon,prepare

target triple = "spirv64-unknown-unknown"

@__spirv_BuiltInGlobalInvocationId = external addrspace(7) global <3 x i64>
@__spirv_BuiltInGlobalSize = external addrspace(7) global <3 x i64>
@__spirv_BuiltInWorkgroupSize = external addrspace(7) global <3 x i64>
@__spirv_BuiltInWorkgroupId = external addrspace(7) global <3 x i64>
@__spirv_BuiltInLocalInvocationId = external addrspace(7) global <3 x i64>
@__spirv_BuiltInNumWorkgroups = external addrspace(7) global <3 x i64>
@__spirv_BuiltInGlobalOffset = external addrspace(7) global <3 x i64>

define spir_kernel void @ids(ptr addrspace(1) %out) {
entry:
  %id = load <3 x i64>, ptr addrspace(7) @__spirv_BuiltInGlobalInvocationId
  %x = extractelement <3 x i64> %id, i32 0
  %y = extractelement <3 x i64> %id, i32 1
  %z = extractelement <3 x i64> %id, i32 2
  %slot = getelementptr [8 x [32 x [7 x i64]]], ptr addrspace(1) %out, i64 %z, i64 %y, i64 %x
  br label %axis
axis:
  %d = phi i64 [ 0, %entry ], [ %next, %axis ]
  %global_id.address = getelementptr i64, ptr addrspace(7) @__spirv_BuiltInGlobalInvocationId, i64 %d
  %global_id = load i64, ptr addrspace(7) %global_id.address
  call void @append(ptr addrspace(1) %slot, i64 0, i64 %global_id)
  %global_size.all = load <3 x i64>, ptr addrspace(7) @__spirv_BuiltInGlobalSize
  %global_size = extractelement <3 x i64> %global_size.all, i64 %d
  call void @append(ptr addrspace(1) %slot, i64 1, i64 %global_size)
  %local_size.address = getelementptr i64, ptr addrspace(7) @__spirv_BuiltInWorkgroupSize, i64 %d
  %local_size = load i64, ptr addrspace(7) %local_size.address
  call void @append(ptr addrspace(1) %slot, i64 2, i64 %local_size)
  %group_id.all = load <3 x i64>, ptr addrspace(7) @__spirv_BuiltInWorkgroupId
  %group_id = extractelement <3 x i64> %group_id.all, i64 %d
  call void @append(ptr addrspace(1) %slot, i64 3, i64 %group_id)
  %local_id.address = getelementptr i64, ptr addrspace(7) @__spirv_BuiltInLocalInvocationId, i64 %d
  %local_id = load i64, ptr addrspace(7) %local_id.address
  call void @append(ptr addrspace(1) %slot, i64 4, i64 %local_id)
  %num_groups.all = load <3 x i64>, ptr addrspace(7) @__spirv_BuiltInNumWorkgroups
  %num_groups = extractelement <3 x i64> %num_groups.all, i64 %d
  call void @append(ptr addrspace(1) %slot, i64 5, i64 %num_groups)
  %global_offset.address = getelementptr i64, ptr addrspace(7) @__spirv_BuiltInGlobalOffset, i64 %d
  %global_offset = load i64, ptr addrspace(7) %global_offset.address
  call void @append(ptr addrspace(1) %slot, i64 6, i64 %global_offset)
  %next = add i64 %d, 1
  %again = icmp ult i64 %next, 3
  br i1 %again, label %axis, label %exit
exit:
  ret void
}

define internal void @append(ptr addrspace(1) %slot, i64 %query, i64 %value) {
  %address = getelementptr i64, ptr addrspace(1) %slot, i64 %query
  %before = load i64, ptr addrspace(1) %address
  %shifted = mul i64 %before, 100
  %digits = add i64 %shifted, %value
  store i64 %digits, ptr addrspace(1) %address
  ret void
}
