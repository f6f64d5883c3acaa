; RUN: split-file %s %t
; RUN: %refuses %t/id.ll | FileCheck %s -DNAME=get_global_id
; RUN: %refuses %t/id.ll -passes=ncpu-prepare | FileCheck %s -DNAME=get_global_id
; RUN: %refuses %t/call.ll | FileCheck %s -DNAME=get_local_id
; RUN: %refuses %t/math.ll | FileCheck %s -DNAME=sin
; RUN: %refuses %t/collective.ll | FileCheck %s -DNAME=sub_group_reduce_add

; CHECK: in kernel 'wrong': {{.*}}[[NAME]]

;--- id.ll
target triple = "spir64"
declare spir_func ptr @_Z13get_global_idj(float)

define spir_kernel void @wrong(ptr addrspace(1) %out) {
  %value = call spir_func ptr @_Z13get_global_idj(float 0.0)
  store ptr %value, ptr addrspace(1) %out
  ret void
}

;--- call.ll
; The declaration is right, and the call is not.
target triple = "spir64"
declare spir_func i64 @_Z12get_local_idj(i32)

define spir_kernel void @wrong(ptr addrspace(1) %out) {
  %value = call spir_func double @_Z12get_local_idj()
  store double %value, ptr addrspace(1) %out
  ret void
}

;--- math.ll
target triple = "spir64"
declare spir_func i64 @_Z3sinf(i64, i64)

define spir_kernel void @wrong(ptr addrspace(1) %out, i64 %x) {
  %value = call spir_func i64 @_Z3sinf(i64 %x, i64 %x)
  store i64 %value, ptr addrspace(1) %out
  ret void
}

;--- collective.ll
target triple = "spir64"
declare spir_func i32 @_Z20sub_group_reduce_addi()

define spir_kernel void @wrong(ptr addrspace(1) %out) {
  %value = call spir_func i32 @_Z20sub_group_reduce_addi()
  store i32 %value, ptr addrspace(1) %out
  ret void
}
