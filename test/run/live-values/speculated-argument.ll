; A C++ reference lets the producer speculate a load through an argument, and leaves no sign of having done so.
; RUN: %run-kernels %s --only default,scalar,width4

; LAUNCH: exchange global=8 local=8 uint[1]=5 uint[8]=0
; EXPECT: @0 6
; EXPECT: @1 15 1 1 1 1 1 1 1
target triple = "spir64"

declare i64 @_Z12get_local_idj(i32)
declare void @_Z7barrierj(i32)

define spir_kernel void @exchange(ptr addrspace(1) %cell, ptr addrspace(1) %out) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %owns = icmp eq i64 %id, 0
  %old = load i32, ptr addrspace(1) %cell
  %tripled = mul i32 %old, 3
  br i1 %owns, label %update, label %meet
update:
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %cell
  br label %meet
meet:
  call void @_Z7barrierj(i32 2)
  %own = select i1 %owns, i32 %tripled, i32 1
  %element = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %own, ptr addrspace(1) %element
  ret void
}
