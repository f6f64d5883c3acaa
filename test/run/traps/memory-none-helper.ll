; Clang says that a helper which reads an id touches no memory. That is false once it reads the
; state, and -O2 would then give every work-item the same id.
; RUN: %run-kernels %s --also prepare,prepare-O2

; LAUNCH: ids global=8 local=4 ulong[8]
; EXPECT: @0 0 1 2 3 4 5 6 7

target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32) #0

; Recursive, so that it stays out of line.
define internal spir_func i64 @id_after(i64 %depth) noinline cold #0 {
entry:
  %is_last = icmp eq i64 %depth, 0
  br i1 %is_last, label %read, label %descend
read:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0) #0
  ret i64 %id
descend:
  %less = sub i64 %depth, 1
  %inner = call spir_func i64 @id_after(i64 %less) #0
  %limited = urem i64 %inner, 1000
  ret i64 %limited
}

define spir_kernel void @ids(ptr addrspace(1) %out) {
  %index = call spir_func i64 @_Z13get_global_idj(i32 0) #0
  %id = call spir_func i64 @id_after(i64 3) #0
  %element = getelementptr i64, ptr addrspace(1) %out, i64 %index
  store i64 %id, ptr addrspace(1) %element
  ret void
}

attributes #0 = { nounwind speculatable willreturn memory(none) }
