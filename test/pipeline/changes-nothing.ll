; A second run changes nothing, nor does a run on host code.
; RUN: split-file %s %t
; DEFINE: %{pass} =
; DEFINE: %{check} = %ncpu-opt -passes=%{pass} -S < %t/device.ll > %t/once.ll \
; DEFINE:   && grep k.SYCLNCPU %t/once.ll \
; DEFINE:   && %ncpu-opt -passes=%{pass},%{pass} -S < %t/device.ll | diff %t/once.ll - \
; DEFINE:   && opt -S < %t/host.ll > %t/untouched.ll \
; DEFINE:   && %ncpu-opt -passes=%{pass} -S < %t/host.ll | diff %t/untouched.ll -
; REDEFINE: %{pass} = ncpu-prepare
; RUN: %{check}
; REDEFINE: %{pass} = ncpu
; RUN: %{check}

;--- device.ll
target triple = "spir64"
declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %element = getelementptr i64, ptr addrspace(1) %out, i64 %id
  store i64 %id, ptr addrspace(1) %element
  ret void
}

;--- host.ll
target triple = "x86_64-unknown-linux-gnu"
declare i64 @get_global_id(i32)

define i64 @exported() {
  %id = call i64 @get_global_id(i32 0)
  ret i64 %id
}
