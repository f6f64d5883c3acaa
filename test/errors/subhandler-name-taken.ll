; RUN: %refuses %s | FileCheck %s
; RUN: %refuses %s -passes=ncpu-prepare | FileCheck %s

; CHECK: in kernel 'fill': {{.*}}fill.SYCLNCPU

target triple = "spir64"

@fill.SYCLNCPU = addrspace(1) global i32 0

define spir_kernel void @fill(ptr addrspace(1) %out) {
  %value = load i32, ptr addrspace(1) @fill.SYCLNCPU
  store i32 %value, ptr addrspace(1) %out
  ret void
}
