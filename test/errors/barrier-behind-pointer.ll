; RUN: %refuses %s | FileCheck %s

; CHECK: in kernel 'dispatch': {{.*}}{{pointer|address|indirect}}

target triple = "spir64"

@table = internal addrspace(1) global [2 x ptr] [ptr @waits, ptr @does_nothing]

declare spir_func void @_Z7barrierj(i32) convergent

define internal spir_func void @waits() {
  call spir_func void @_Z7barrierj(i32 1)
  ret void
}

define internal spir_func void @does_nothing() {
  ret void
}

define spir_kernel void @dispatch(i64 %which) {
  %entry = getelementptr ptr, ptr addrspace(1) @table, i64 %which
  %callee = load ptr, ptr addrspace(1) %entry
  call spir_func void %callee()
  ret void
}
