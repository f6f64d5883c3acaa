; Upstream's half-lowered form has the host's triple and no address spaces.
; RUN: %run-kernels %s --twin %S/Inputs/ids.cl --only default,scalar,O0,neon,prepare

target triple = "x86_64-unknown-linux-gnu"

declare i64 @__mux_get_global_id(i32)
declare i64 @__mux_get_global_size(i32)
declare i64 @__mux_get_local_size(i32)
declare i64 @__mux_get_group_id(i32)
declare i64 @__mux_get_local_id(i32)
declare i64 @__mux_get_num_groups(i32)
declare i64 @__mux_get_global_offset(i32)

define spir_kernel void @ids(ptr %out) {
  %global_id.x = call i64 @__mux_get_global_id(i32 0)
  %global_id.y = call i64 @__mux_get_global_id(i32 1)
  %global_id.z = call i64 @__mux_get_global_id(i32 2)
  %slot = getelementptr [8 x [32 x [7 x i64]]], ptr %out,
                        i64 %global_id.z, i64 %global_id.y, i64 %global_id.x
  call void @record(ptr %slot, i64 0, i64 %global_id.x, i64 %global_id.y, i64 %global_id.z)
  %global_size.x = call i64 @__mux_get_global_size(i32 0)
  %global_size.y = call i64 @__mux_get_global_size(i32 1)
  %global_size.z = call i64 @__mux_get_global_size(i32 2)
  call void @record(ptr %slot, i64 1, i64 %global_size.x, i64 %global_size.y, i64 %global_size.z)
  %local_size.x = call i64 @__mux_get_local_size(i32 0)
  %local_size.y = call i64 @__mux_get_local_size(i32 1)
  %local_size.z = call i64 @__mux_get_local_size(i32 2)
  call void @record(ptr %slot, i64 2, i64 %local_size.x, i64 %local_size.y, i64 %local_size.z)
  %group_id.x = call i64 @__mux_get_group_id(i32 0)
  %group_id.y = call i64 @__mux_get_group_id(i32 1)
  %group_id.z = call i64 @__mux_get_group_id(i32 2)
  call void @record(ptr %slot, i64 3, i64 %group_id.x, i64 %group_id.y, i64 %group_id.z)
  %local_id.x = call i64 @__mux_get_local_id(i32 0)
  %local_id.y = call i64 @__mux_get_local_id(i32 1)
  %local_id.z = call i64 @__mux_get_local_id(i32 2)
  call void @record(ptr %slot, i64 4, i64 %local_id.x, i64 %local_id.y, i64 %local_id.z)
  %num_groups.x = call i64 @__mux_get_num_groups(i32 0)
  %num_groups.y = call i64 @__mux_get_num_groups(i32 1)
  %num_groups.z = call i64 @__mux_get_num_groups(i32 2)
  call void @record(ptr %slot, i64 5, i64 %num_groups.x, i64 %num_groups.y, i64 %num_groups.z)
  %global_offset.x = call i64 @__mux_get_global_offset(i32 0)
  %global_offset.y = call i64 @__mux_get_global_offset(i32 1)
  %global_offset.z = call i64 @__mux_get_global_offset(i32 2)
  call void @record(ptr %slot, i64 6, i64 %global_offset.x, i64 %global_offset.y, i64 %global_offset.z)
  ret void
}

define internal void @record(ptr %slot, i64 %query, i64 %x, i64 %y, i64 %z) {
  %high = mul i64 %x, 10000
  %middle = mul i64 %y, 100
  %both = add i64 %high, %middle
  %digits = add i64 %both, %z
  %address = getelementptr i64, ptr %slot, i64 %query
  store i64 %digits, ptr %address
  ret void
}
