; An unnamed kernel gets no subhandler. It is a helper if it is called, and else is not even cloned.
; RUN: env NCPU_LOG=debug %ncpu-opt -passes=ncpu-prepare -S %s 2> %t.log | FileCheck %s --implicit-check-not=define
; RUN: FileCheck %s --check-prefix=LOG < %t.log

; LOG: cloned 2 functions
; CHECK: define internal void @wrapper.NativeCPUKernel(
; CHECK:   call void @0(ptr addrspace(1) %out, ptr %state)
; CHECK: define internal void @0(ptr addrspace(1) %called, ptr %state)
; CHECK: define void @wrapper.SYCLNCPU(

target triple = "spir64"
declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @0(ptr addrspace(1) %called) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  store i64 %id, ptr addrspace(1) %called
  ret void
}

define spir_kernel void @1(ptr addrspace(1) %abandoned) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  store i64 %id, ptr addrspace(1) %abandoned
  ret void
}

define spir_kernel void @wrapper(ptr addrspace(1) %out) {
  call spir_func void @0(ptr addrspace(1) %out)
  ret void
}
