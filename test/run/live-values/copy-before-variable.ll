; The copy of a struct that the kernel writes becomes a loop. The variables that follow it must stay static.
; RUN: %run-kernels %s

; LAUNCH: add global=3 {uint=1 uint=2 uint=3 uint=4 uint=5 uint=6 uint=7 uint=8 uint=9} uint[3]=0
; EXPECT: @0 101 2 3
target triple = "spir64"

declare i64 @_Z13get_global_idj(i32)

define spir_kernel void @add(ptr byval([9 x i32]) align 4 %table, ptr addrspace(1) %out) {
  %copy = alloca [9 x i32], align 4
  %id = call i64 @_Z13get_global_idj(i32 0)
  %twice = shl i64 %id, 1
  %changed = getelementptr i32, ptr %table, i64 %twice
  %old = load i32, ptr %changed
  %is_first = icmp eq i64 %id, 0
  %step = select i1 %is_first, i32 100, i32 7
  %new = add i32 %old, %step
  store i32 %new, ptr %changed
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 %table, i64 36, i1 false)
  %other = getelementptr i32, ptr %copy, i64 %twice
  store i32 %new, ptr %other
  %own = getelementptr i32, ptr %copy, i64 %id
  %value = load i32, ptr %own
  %place = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %value, ptr addrspace(1) %place
  ret void
}
