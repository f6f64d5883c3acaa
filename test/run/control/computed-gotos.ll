; A table of block addresses leads into the helper itself, so the helper must not be inlined. The second one also gains a
; parameter, for the ids.
; RUN: %run-kernels %s --only default,scalar,O0

; LAUNCH: jumps global=6 int[6]=0 int[6]=0
; EXPECT: @0 10 20 10 20 10 20
; EXPECT: @1 0 -1 2 -1 4 -1
target triple = "spir64"

@plain.targets = internal constant [2 x ptr] [ptr blockaddress(@plain, %even), ptr blockaddress(@plain, %odd)]
@with_id.targets = internal constant [2 x ptr] [ptr blockaddress(@with_id, %even), ptr blockaddress(@with_id, %odd)]

declare i64 @_Z13get_global_idj(i32)

define spir_kernel void @jumps(ptr addrspace(1) %first, ptr addrspace(1) %second) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %parity = and i64 %id, 1
  %one = call i32 @plain(i64 %parity)
  %in_first = getelementptr i32, ptr addrspace(1) %first, i64 %id
  store i32 %one, ptr addrspace(1) %in_first
  %other = call i32 @with_id(i64 %parity)
  %in_second = getelementptr i32, ptr addrspace(1) %second, i64 %id
  store i32 %other, ptr addrspace(1) %in_second
  ret void
}

define internal i32 @plain(i64 %parity) {
  %entry = getelementptr ptr, ptr @plain.targets, i64 %parity
  %target = load ptr, ptr %entry
  indirectbr ptr %target, [label %even, label %odd]
even:
  ret i32 10
odd:
  ret i32 20
}

define internal i32 @with_id(i64 %parity) {
  %entry = getelementptr ptr, ptr @with_id.targets, i64 %parity
  %target = load ptr, ptr %entry
  indirectbr ptr %target, [label %even, label %odd]
even:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %narrow = trunc i64 %id to i32
  ret i32 %narrow
odd:
  ret i32 -1
}
